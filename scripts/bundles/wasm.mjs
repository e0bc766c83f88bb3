import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bundle-options.mjs';

mkdirSync(join(root, 'dist/wasm'), { recursive: true });
copyFileSync(
  join(root, 'node_modules/@wasm-fmt/clang-format/clang-format.wasm'),
  join(root, 'dist/wasm/clang-format.wasm'),
);
