import { resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..');

/** @type {import('esbuild').BuildOptions} */
export const forAnywhere = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  minifySyntax: true,
  logLevel: 'warning',
  loader: { '.cl': 'text' },
};

/** @type {import('esbuild').BuildOptions} */
export const forNode = {
  ...forAnywhere,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.cjs' },
  external: ['electron', 'koffi'],
};
