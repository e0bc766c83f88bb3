import { createInterface } from 'node:readline/promises';
import { asTyped, findOnPath, isRoot, run, say, SetupError } from './commands.mjs';

async function userAgrees() {
  if (!process.stdin.isTTY || !findOnPath('sudo')) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Run this now? [y/N] ').catch(() => '');
  terminal.close();
  return /^y/i.test(answer.trim());
}

/**
 * Runs commands that change the system: directly as root, and otherwise through sudo once the user agrees.
 * @param {string} reason
 * @param {string[][]} commands
 */
export async function runAsRoot(reason, commands) {
  const full = commands.map((command) => (isRoot ? command : ['sudo', ...command]));
  say(`${reason}\n${full.map((command) => `  ${asTyped(command)}`).join('\n')}`);
  if (!isRoot && !(await userAgrees())) throw new SetupError('Run the above, then try again.');
  for (const command of full) run(command, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
