import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

declare const __dirname: string;

/** A library's WebAssembly file: in dist/wasm for a bundle, and in its package when the sources run unbundled. */
export function readWasm(packagePath: string): Uint8Array<ArrayBuffer> {
  const isBundled = basename(__dirname) !== 'source';
  return readFileSync(
    isBundled
      ? join(__dirname, '../wasm', basename(packagePath))
      : join(__dirname, '../../../node_modules', packagePath),
  );
}
