// What a process and its descendants use, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields after the program's name, which may hold spaces. */
const statOf = (pid: number) =>
  read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

/** Shared pages count once, split between the processes that map them. */
const proportionalBytes = (pid: number) => Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) * 1024;

export function usageOf(rootPid: number, { withRoot = true } = {}): { bytes: number; cpuMs: number } {
  const stats = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, stat: statOf(pid) }));
  const family = stats.filter(({ pid }) => pid === rootPid);
  for (const { pid } of family) family.push(...stats.filter(({ stat }) => stat[1] === pid));
  if (!withRoot) family.shift();
  return {
    bytes: family.reduce((total, { pid }) => total + proportionalBytes(pid), 0),
    cpuMs: family.reduce((total, { stat }) => total + (stat[11] + stat[12]) * TICK_MS, 0),
  };
}
