// Builds this system's packages into release/. `npm run package -- deb --output DIR` narrows and redirects it.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from './bundle-options.mjs';
import { findOnPath, isLinux, main, run, say, succeeds } from './setup/commands.mjs';
import { electronFolder, ensureElectron } from './setup/electron.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';
import { ensureNpmPackages, packageCommand } from './setup/npm-packages.mjs';
import { find7Zip, sevenZip } from './setup/requirements.mjs';
import { ensureSystemPackages } from './setup/system-packages.mjs';

const { values, positionals: forms } = parseArgs({
  allowPositionals: true,
  options: { output: { type: 'string', default: join(root, 'release') } },
});

/** @param {string[]} targets none stands for those in electron-builder.yml */
const builder = (targets) => [
  ...packageCommand('electron-builder'),
  isLinux ? '--linux' : process.platform === 'win32' ? '--win' : '--mac',
  ...targets,
  `--config.electronDist=${electronFolder()}`,
  `--config.directories.output=${resolve(values.output)}`,
];

/** Tools of this system, in place of those that electron-builder would download from GitHub. */
const localTools = () => ({
  ELECTRON_BUILDER_7ZIP_PATH: find7Zip(),
  // At the default level, electron-builder passes switches that some builds of 7-Zip refuse.
  ELECTRON_BUILDER_COMPRESSION_LEVEL: '5',
  CUSTOM_FPM_PATH: findOnPath('dpkg-deb') && join(root, 'scripts', 'package', 'fpm-with-dpkg.mjs'),
});

await main(async () => {
  await ensureSystemPackages([sevenZip]);
  ensureNpmPackages();
  ensureElectron();
  ensureBuild();

  const env = { ...(isLinux && localTools()), ...process.env };
  if (forms.length > 0 || !isLinux) return run(builder(forms), { env });
  run(builder(['tar.gz', 'deb']), { env });
  if (!succeeds(builder(['AppImage']), { env, stdio: 'ignore' })) {
    say('No AppImage was built: its runtime comes only from GitHub. For the error, run `npm run package -- AppImage`.');
  }
});
