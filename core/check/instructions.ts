import { functionNameOf, inspectedBy } from './built-ins';
import type { InstructionCounts } from './result';

// The counts are printed in the user's locale, with its separators.
const histogram = /Instructions executed for kernel '(.+)':\r?\n((?: *\d[^\n-]* - .+\r?\n)*)(?:\r?\n)?/g;
const row = /^ *(\d[^\n-]*) - (.+?)(?: \((\d[^\n)]*) bytes\))?\r?$/gm;

const numberIn = (text = '') => Number(text.replace(/\D/g, ''));

const symbolIn = (name: string) => /^call (.*)\(\)$/.exec(name)?.[1];

/** `call _Z4sqrtf()` is `call sqrt`. */
function readable(name: string): string {
  const symbol = symbolIn(name);
  return symbol ? `call ${functionNameOf(symbol)}` : name;
}

/** A function that a kernel called, by its mangled name. */
export interface Call {
  kernel: string;
  symbol: string;
}

/** Adds up the counts of each kernel. */
export function mergeCounts(all: readonly InstructionCounts[]): InstructionCounts[] {
  const kernels = new Map<string, Map<string, InstructionCounts['counts'][number]>>();
  for (const { kernel, counts } of all) {
    const sums = kernels.get(kernel) ?? new Map<string, InstructionCounts['counts'][number]>();
    kernels.set(kernel, sums);
    for (const { name, count, bytes } of counts) {
      const sum = sums.get(name);
      sums.set(name, { name, count: count + (sum?.count ?? 0), bytes: bytes && bytes + (sum?.bytes ?? 0) });
    }
  }
  return [...kernels].map(([kernel, sums]) => {
    const counts = [...sums.values()].sort((a, b) => b.count - a.count);
    return { kernel, total: counts.reduce((total, { count }) => total + count, 0), counts };
  });
}

/** Separates Oclgrind's histograms from the kernels' own printf, with which they share stdout. */
export function splitInstructionCounts(stdout: string) {
  const calls: Call[] = [];
  const found = [...stdout.matchAll(histogram)].map(([, kernel = '', rows = '']) => {
    const counts = [...rows.matchAll(row)].flatMap(([, count, name = '', bytes]) => {
      const symbol = symbolIn(name);
      if (symbol) calls.push({ kernel, symbol });
      if (inspectedBy(name)) return [];
      return { name: readable(name), count: numberIn(count), bytes: bytes === undefined ? undefined : numberIn(bytes) };
    });
    return { kernel, total: 0, counts };
  });
  return { instructions: mergeCounts(found), calls, printf: stdout.replace(histogram, '') };
}
