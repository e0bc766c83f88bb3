import type { InstructionCounts } from './result';

// The counts are printed in the user's locale, with its separators.
const histogram = /Instructions executed for kernel '(.+)':\r?\n((?: *\d[^\n-]* - .+\r?\n)*)(?:\r?\n)?/g;
const row = /^ *(\d[^\n-]*) - (.+?)(?: \((\d[^\n)]*) bytes\))?\r?$/gm;

const numberIn = (text = '') => Number(text.replace(/\D/g, ''));

/** `call _Z4sqrtf()` is `call sqrt`. */
function readable(name: string): string {
  const [, length, rest] = /^call _Z(\d+)(.*)/.exec(name) ?? [];
  return rest === undefined ? name.replace(/\(\)$/, '') : `call ${rest.slice(0, Number(length))}`;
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
export function splitInstructionCounts(stdout: string): { instructions: InstructionCounts[]; printf: string } {
  const found = [...stdout.matchAll(histogram)].map(([, kernel = '', rows = '']) => ({
    kernel,
    total: 0,
    counts: [...rows.matchAll(row)].map(([, count, name = '', bytes]) => ({
      name: readable(name),
      count: numberIn(count),
      bytes: bytes === undefined ? undefined : numberIn(bytes),
    })),
  }));
  return { instructions: mergeCounts(found), printf: stdout.replace(histogram, '') };
}
