// Gets what is missing, builds if a source has changed, and opens the app. Arguments are files to open.
import { spawn } from 'node:child_process';
import { root } from './bundle-options.mjs';
import { isLinux, main, SetupError } from './setup/commands.mjs';
import { electronFlags, electronPath, ensureSandbox } from './setup/electron.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';
import { prepareApp } from './setup/prepare.mjs';

const NO_DISPLAY = `There is no display to open a window on (neither DISPLAY nor WAYLAND_DISPLAY is set).
The command line is ready, and does the same work:
  npx clpad devices
  npx clpad run FILE.cl`;

await main(async () => {
  await prepareApp();
  ensureBuild();
  if (isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) throw new SetupError(NO_DISPLAY);
  await ensureSandbox();

  const app = spawn(electronPath(), [...electronFlags, root, ...process.argv.slice(2)], {
    cwd: process.env.INIT_CWD,
    // Terminals inside other Electron apps can inherit this variable, which would start Node instead.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: 'inherit',
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => app.kill(signal));
  app.on('exit', (code) => (process.exitCode = code ?? 1));
});
