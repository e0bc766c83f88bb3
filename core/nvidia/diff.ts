import { diffArrays } from 'diff';
import { type AssemblyLanguage, functionsOf, type Listing, type ListingLine } from './listing';
import { tidyText } from './listing-view';
import { registerPatterns, registerUse } from './registers';

export interface DiffRow {
  change: 'same' | 'added' | 'removed' | 'skipped';
  /** For `skipped`, says how many equal lines are left out. */
  text: string;
  /** The current build's line, unless it was removed. */
  line?: ListingLine;
}

export interface ListingDiff {
  rows: DiffRow[];
  added: number;
  removed: number;
}

/** The time to align grows with the square of the edits. Past this, the differing middle counts as replaced. */
const maxEditLength = 1500;
const contextRows = 3;

const numberedNames = /(\$L__BB|\.L_x_|__local_depot|__internal_)\d+(?:_\d+)?/g;

/** A line without the numbers that change whenever anything before it does. */
function shapeOf(language: AssemblyLanguage, line: ListingLine): string {
  return tidyText(language, line)
    .replace(/^ {2}[0-9a-f]{4,} +|\.reuse| *\/\/.*/g, '')
    .replace(registerPatterns[language], (register) => register.replace(/\d+$/, ''))
    .replace(numberedNames, '$1');
}

/** For each line of `before`, the index of its partner in `after`. */
function align(before: string[], after: string[]): Map<number, number> {
  const partners = new Map<number, number>();
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  for (; head < shorter && before[head] === after[head]; head++) partners.set(head, head);
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  let [from, to] = [head, head];
  for (const { added, removed, count } of diffArrays(middle(before), middle(after), { maxEditLength }) ?? []) {
    if (!added && !removed) for (let index = 0; index < count; index++) partners.set(from + index, to + index);
    if (!added) from += count;
    if (!removed) to += count;
  }
  for (; tail > 0; tail--) partners.set(before.length - tail, after.length - tail);
  return partners;
}

/** For each line, the lines that last wrote the registers it reads. */
function producersOf(language: AssemblyLanguage, lines: ListingLine[]): number[][] {
  const lastWrite = new Map<string, number>();
  return lines.map((line, index) => {
    const { reads, writes } = registerUse(language, line);
    const producers = reads.map((register) => lastWrite.get(register) ?? -1);
    for (const register of writes) lastWrite.set(register, index);
    return producers;
  });
}

function diffLines(language: AssemblyLanguage, before: ListingLine[], after: ListingLine[]): DiffRow[] {
  const afterShapes = after.map((line) => shapeOf(language, line));
  const partners = align(
    before.map((line) => shapeOf(language, line)),
    afterShapes,
  );
  const kept = new Set(partners.values());
  const [oldProducers, newProducers] = [producersOf(language, before), producersOf(language, after)];

  // Hiding register numbers must not hide `a - b` becoming `b - a`, or `a - c`.
  function readsOtherValues(from: number, to: number): boolean {
    const actual = newProducers[to] ?? [];
    const expected = (oldProducers[from] ?? []).map((producer) => partners.get(producer) ?? -1);
    return expected.some((wanted, operand) => {
      const got = actual[operand] ?? -1;
      if (wanted < 0 || got === wanted || !kept.has(got)) return false;
      return afterShapes[got] !== afterShapes[wanted] || expected.includes(got);
    });
  }

  const rows: DiffRow[] = [];
  const add = (change: DiffRow['change'], lines: ListingLine[]) =>
    lines.forEach((line) =>
      rows.push({ change, text: tidyText(language, line), ...(change !== 'removed' && { line }) }),
    );
  let [nextOld, nextNew] = [0, 0];
  for (const [from, to] of [...partners, [before.length, after.length] as const]) {
    if (readsOtherValues(from, to)) continue;
    add('removed', before.slice(nextOld, from));
    add('added', after.slice(nextNew, to));
    add('same', after.slice(to, to + 1));
    [nextOld, nextNew] = [from + 1, to + 1];
  }
  return rows;
}

/** Keeps a function's first line, and a few lines around each change. */
function withContext(rows: DiffRow[]): DiffRow[] {
  const nearChange = (index: number) =>
    rows.slice(Math.max(0, index - contextRows), index + contextRows + 1).some(({ change }) => change !== 'same');
  const shown: DiffRow[] = [];
  let skipped = 0;
  rows.forEach((row, index) => {
    if (index === 0 || nearChange(index)) {
      shown.push(row);
      skipped = 0;
      return;
    }
    if (skipped++ > 0) shown.pop();
    shown.push({ change: 'skipped', text: `  // ${skipped} unchanged ${skipped === 1 ? 'line' : 'lines'}` });
  });
  return shown;
}

/** Compares one kernel and what it calls, or everything. The renumbering of registers and labels is no change. */
export function diffListings(before: Listing, after: Listing, kernel?: string): ListingDiff {
  const codeOf = (listing: Listing) =>
    new Map(
      (kernel === undefined ? listing.functions : functionsOf(listing, kernel)).map(({ name, lines }) => [
        name,
        lines.filter(({ kind }) => kind !== 'noise'),
      ]),
    );
  const [pinned, current] = [codeOf(before), codeOf(after)];
  const rows = [...new Set([...current.keys(), ...pinned.keys()])].flatMap((name) =>
    withContext(diffLines(after.language, pinned.get(name) ?? [], current.get(name) ?? [])),
  );
  const count = (change: DiffRow['change']) => rows.filter((row) => row.change === change).length;
  return { rows, added: count('added'), removed: count('removed') };
}
