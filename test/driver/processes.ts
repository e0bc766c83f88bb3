import { readdirSync, readFileSync } from 'node:fs';

function statOf(pid: number | string): string[] {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
  } catch {
    return [];
  }
}

export const isRunning = (pid: number) => !['Z', 'X', undefined].includes(statOf(pid)[0]);

export const childrenOf = (parent: number) =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && statOf(name)[1] === String(parent))
    .map(Number)
    .filter(isRunning);
