import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bundle-options.mjs';
import { run, say } from './commands.mjs';

/** @param {string} path relative to the project */
export const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
const packagesIn = (lockFile) => (existsSync(join(root, lockFile)) ? readJson(lockFile).packages : {});

export function ensureNpmPackages() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isComplete = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
  if (isComplete) return;

  say('Installing npm packages');
  const npm = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm'];
  // No package needs its install script, and Electron's fails where GitHub is unreachable.
  run([...npm, 'install', '--include=dev', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund']);
}

/**
 * The command that starts a package's program with this Node, on any system.
 * @param {string} name
 * @param {string} program
 */
export function packageCommand(name, program = name) {
  const { bin } = readJson(`node_modules/${name}/package.json`);
  return [process.execPath, join(root, 'node_modules', name, typeof bin === 'string' ? bin : bin[program])];
}
