// Bundles test/bench/ into one file and runs it on Electron's Node, which is what the app's workers run on.
// `npm run bench -- --bundle-only` stops after the bundle; `-- --help` lists the other arguments.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { forNode, root } from './bundle-options.mjs';
import { main, succeeds } from './setup/commands.mjs';
import { electronPath } from './setup/electron.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';
import { offScreen, prepareTests } from './setup/prepare.mjs';

const benchFolder = join(root, 'test', 'bench');

async function bundle() {
  const { build } = await import('esbuild');
  const cases = readdirSync(join(benchFolder, 'cases'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${JSON.stringify(basename(file, '.ts'))}: () => import(${JSON.stringify(`./cases/${file}`)})`);
  await build({
    ...forNode,
    stdin: { contents: `import { main } from './main'; main({ ${cases.join(', ')} });`, resolveDir: benchFolder },
    outdir: undefined,
    outfile: 'dist/bench/bench.cjs',
    loader: { ...forNode.loader, '.py': 'text' },
    external: ['electron', 'koffi', 'playwright-core'],
  });
}

await main(async () => {
  const args = process.argv.slice(2);
  await prepareTests();
  ensureBuild();
  await bundle();
  if (args.includes('--bundle-only')) return;
  const command = offScreen([electronPath(), join(root, 'dist', 'bench', 'bench.cjs'), ...args]);
  if (!succeeds(command, { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } })) process.exitCode = 1;
});
