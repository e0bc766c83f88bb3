// Set-up runs before any npm package is installed, so this folder imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from '../bundle-options.mjs';

export const toolsFolder = join(root, '.tools');
export const isLinux = process.platform === 'linux';
export const isRoot = process.getuid?.() === 0;

/** An expected failure, whose message names the cause and the remedy. */
export class SetupError extends Error {}

/** @param {string} message */
export const say = (message) => console.error(`==> ${message}`);

/** @param {string} program */
export const findOnPath = (program) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, process.platform === 'win32' ? `${program}.exe` : program))
    .find(existsSync);

/**
 * Runs a program, by default on this terminal, and says whether it succeeded.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export const succeeds = ([program = '', ...args], options) =>
  spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;

/**
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, options) {
  if (!succeeds(command, options)) throw new SetupError(`This command failed:\n  ${asTyped(command)}`);
}

/**
 * What a program prints; nothing if it cannot be started.
 * @param {string[]} command
 */
export const outputOf = ([program = '', ...args]) =>
  spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout ?? '';

/**
 * A command as a user would type it into a POSIX shell.
 * @param {string[]} command
 */
export const asTyped = (command) =>
  command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');

/**
 * Runs a script's work, and shows an expected failure without a stack trace.
 * @param {() => unknown} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
