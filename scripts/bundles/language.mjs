import { build } from 'esbuild';
import { forNode } from '../bundle-options.mjs';
import './wasm.mjs';

await build({
  ...forNode,
  entryPoints: { 'worker/language': 'native-bridge/project/language/main.ts' },
  // clang-format uses `import.meta` only to find its WebAssembly, which it is handed instead.
  logOverride: { 'empty-import-meta': 'silent' },
});
