import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { forAnywhere, forNode, root } from '../bundle-options.mjs';
import { buildNodeProgram } from '../node-program.mjs';

const rendererDir = join(root, 'renderer');

/**
 * Makes `clpad:features` the list of every renderer/NAME/feature.ts(x), so that a feature is added by adding its folder.
 * @type {import('esbuild').Plugin}
 */
const features = {
  name: 'features',
  setup(bundle) {
    bundle.onResolve({ filter: /^clpad:features$/ }, ({ path }) => ({ path, namespace: 'features' }));
    bundle.onLoad({ filter: /./, namespace: 'features' }, () => {
      const files = readdirSync(rendererDir)
        .flatMap((folder) => [`./${folder}/feature.ts`, `./${folder}/feature.tsx`])
        .filter((file) => existsSync(join(rendererDir, file)));
      const imports = files.map((file, index) => `import feature${index} from ${JSON.stringify(file)};`);
      const list = files.map((_, index) => `feature${index}`).join(', ');
      return { contents: `${imports.join('\n')}\nexport default [${list}];`, resolveDir: rendererDir };
    });
  },
};

/**
 * Monaco's JSON support imports every editor contribution there is. editor/monaco-setup.ts picks the ones in use.
 * @type {import('esbuild').Plugin}
 */
const onlyChosenContributions = {
  name: 'only-chosen-contributions',
  setup(bundle) {
    bundle.onLoad({ filter: /monaco-editor.esm.vs.internal.common.workers\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^import '.*';$/gm, ''),
    }));
  },
};

/** @type {import('esbuild').BuildOptions} */
const forPage = {
  ...forAnywhere,
  outdir: 'dist/renderer',
  format: 'esm',
  target: 'chrome140',
  minify: true,
  // index.html names the fonts.
  assetNames: '[name]',
  define: { 'process.env.NODE_ENV': '"production"' },
  loader: { ...forAnywhere.loader, '.html': 'copy', '.ttf': 'file', '.woff2': 'file', '.svg': 'file' },
};

for (const folder of ['renderer', 'examples']) rmSync(join(root, 'dist', folder), { recursive: true, force: true });
cpSync(join(root, 'assets/examples'), join(root, 'dist/examples'), { recursive: true });
cpSync(join(root, 'assets/icons/icon.png'), join(root, 'dist/electron/icon.png'));

await Promise.all([
  buildNodeProgram('electron/main', 'electron/main.ts'),
  build({ ...forNode, entryPoints: { 'electron/preload': 'electron/preload.ts' } }),
  build({
    ...forPage,
    // One file loads faster than forty chunks, and what is imported lazily is still evaluated only when used.
    entryPoints: ['renderer/main.tsx', 'renderer/index.html'],
    plugins: [features, onlyChosenContributions],
  }),
  build({
    ...forPage,
    entryPoints: {
      'editor.worker': 'monaco-editor/editor/editor.worker.js',
      'listing.worker': 'renderer/assembly/listing.worker.ts',
      'json.worker': 'monaco-editor/languages/features/json/json.worker.js',
    },
  }),
]);
