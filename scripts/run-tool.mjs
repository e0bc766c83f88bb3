// Bundles test/NAME/main.ts and runs it with the remaining arguments. These tools take too long for `npm test`.
import { join } from 'node:path';
import { build } from 'esbuild';
import { forNode, root } from './bundle-options.mjs';
import { main, succeeds } from './setup/commands.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';

await main(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  const outfile = join(root, 'dist', 'bench', `${name}.cjs`);
  ensureBuild();
  await build({ ...forNode, entryPoints: [join('test', name, 'main.ts')], outdir: undefined, outfile });
  if (!succeeds([process.execPath, outfile, ...args], { cwd: process.env.INIT_CWD })) process.exitCode = 1;
});
