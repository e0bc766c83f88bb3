import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bundle-options.mjs';
import { run, say } from './commands.mjs';

const INPUTS = ['assets', 'cli', 'core', 'electron', 'native-bridge', 'renderer', 'scripts', 'package-lock.json'];
const stampFile = join(root, 'dist', '.inputs');

/**
 * A folder's own time counts too: it changes when a file is removed.
 * @param {string} path
 * @returns {number}
 */
function newestChangeMs(path) {
  const entry = statSync(path, { throwIfNoEntry: false });
  const children = entry?.isDirectory() ? readdirSync(path) : [];
  return Math.max(entry?.ctimeMs ?? 0, ...children.map((child) => newestChangeMs(join(path, child))));
}

export function ensureBuild() {
  const stamp = String(Math.max(...INPUTS.map((input) => newestChangeMs(join(root, input)))));
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  say('Building');
  run([process.execPath, join(root, 'scripts', 'build.mjs')]);
  writeFileSync(stampFile, stamp);
}
