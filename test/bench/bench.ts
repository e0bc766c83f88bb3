// What a case in cases/ has to work with. A case is a file whose default export takes a Bench.
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Device } from '../../core/device/device';
import type { Figure } from './figures';

export interface Bench {
  /** The device under test. Ask for it as `String(device.index)`. */
  device: Device;
  /** An empty folder, removed after the case. */
  folder: string;
  report(figure: Figure): void;
}

/** The bundle is dist/bench/bench.cjs. */
export const root = join(__dirname, '..', '..');

/** Timed as a whole, unless it returns its own time in milliseconds. */
type Contender = (round: number) => unknown;

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each contender's median time in milliseconds, after one round of warm-up. They take turns, so that noise hits all alike. */
export async function medians(contenders: Contender[], rounds = 7): Promise<number[]> {
  const times: number[][] = contenders.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const startMs = performance.now();
      const ownMs = await contender(round);
      if (round > 0) times[index].push(typeof ownMs === 'number' ? ownMs : performance.now() - startMs);
    }
  }
  return times.map(median);
}

export const medianMs = async (contender: Contender, rounds?: number) => (await medians([contender], rounds))[0];

export function writeFile({ folder }: Bench, name: string, content: string | Uint8Array): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Runs a program to its end and gives its output. A failure throws. */
export async function exec(program: string, args: string[] = []): Promise<string> {
  return (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28 })).stdout;
}

/** A whole `clpad` process, on the Node that started npm if there is one, and otherwise on Electron's. */
export async function clpad(...args: string[]) {
  const node = process.env.npm_node_execpath ?? process.execPath;
  return JSON.parse(await exec(node, [join(root, 'dist', 'cli', 'clpad.cjs'), ...args, '--json']));
}

const canRun = (program: string, args: string[]) => spawnSync(program, args).status === 0;

export const hasProgram = (program: string) => canRun(program, ['--version']);

/** Runs a script's text with NumPy and PyOpenCL and gives its output; absent where no Python has them. */
export function findPython(): ((script: string, ...args: string[]) => Promise<string>) | undefined {
  const python = [process.env.PYTHON, '/usr/bin/python3', 'python3'].find(
    (program) => program && canRun(program, ['-c', 'import numpy, pyopencl']),
  );
  return python ? (script, ...args) => exec(python, ['-c', script, ...args]) : undefined;
}
