import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../bundle-options.mjs';

const files = ['@wasm-fmt/clang-format/clang-format.wasm'];

mkdirSync(join(root, 'dist/wasm'), { recursive: true });
for (const file of files) copyFileSync(join(root, 'node_modules', file), join(root, 'dist/wasm', basename(file)));
