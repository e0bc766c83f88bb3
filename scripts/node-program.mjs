import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { forNode, root } from './bundle-options.mjs';

/**
 * Writes dist/NAME.bundle.cjs, and dist/NAME.cjs, which starts it from compiled code.
 * @param {string} name
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} [starterOptions]
 */
export async function buildNodeProgram(name, entry, starterOptions) {
  const { outputFiles } = await build({
    ...forNode,
    entryPoints: [entry],
    write: false,
    // Compiled code that is read back cannot call `import()`.
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    lineLimit: 160,
  });
  // V8 holds pure ASCII in half the memory, and esbuild leaves regular expressions as they are written.
  const escaped = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = (outputFiles[0]?.text ?? '').replace(/[\x80-\uffff]/g, escaped);
  const path = join(root, 'dist', `${name}.bundle.cjs`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);

  const bundle = { name: basename(path), digest: createHash('sha256').update(text).digest('hex') };
  await build({
    ...forNode,
    entryPoints: { [name]: 'native-bridge/common/starter/main.ts' },
    define: { bundle: JSON.stringify(bundle) },
    ...starterOptions,
  });
}
