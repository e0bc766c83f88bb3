import { diffArrays } from 'diff';
import { plural } from '../format';
import { type AssemblyLanguage, functionsOf, type Listing, type ListingLine } from './listing';
import { type ListingView, tidyText } from './listing-view';
import { registerUse } from './registers';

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

const incidental: Record<AssemblyLanguage, RegExp> = {
  ptx: /(%(?:rd|rs|rq|r|fd|f|hh|h|p)|\$L__BB|__local_depot)\d+(?:_\d+)?|\s+|\/\/.*/g,
  sass: /(\b(?:U?R|U?P|B)|\.L_x_|__internal_)\d+|\/\*\w+\*\/|\.reuse|\s+|\/\/.*/g,
};

/** A line without its spacing, its comment, and the numbers that change whenever anything before it does. */
const shapeOf = (language: AssemblyLanguage, { text }: ListingLine) => text.replace(incidental[language], '$1');

interface Step {
  change: Exclude<DiffRow['change'], 'skipped'>;
  line: ListingLine;
}

/** For each line of `before`, the index of its partner in `after`. */
export function align(before: string[], after: string[]): Map<number, number> {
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

function diffLines(language: AssemblyLanguage, before: ListingLine[], after: ListingLine[]): Step[] {
  if (before.length === after.length && before.every(({ text }, index) => text === after[index]?.text))
    return after.map((line) => ({ change: 'same', line }));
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

  const steps: Step[] = [];
  const add = (change: Step['change'], lines: ListingLine[]) => lines.forEach((line) => steps.push({ change, line }));
  let [nextOld, nextNew] = [0, 0];
  for (const [from, to] of [...partners, [before.length, after.length] as const]) {
    if (readsOtherValues(from, to)) continue;
    add('removed', before.slice(nextOld, from));
    add('added', after.slice(nextNew, to));
    add('same', after.slice(to, to + 1));
    [nextOld, nextNew] = [from + 1, to + 1];
  }
  return steps;
}

/** Keeps a function's first line, and a few lines around each change. */
function withContext(language: AssemblyLanguage, steps: Step[]): DiffRow[] {
  const isShown = new Uint8Array(steps.length).fill(1, 0, 1);
  steps.forEach(({ change }, index) => {
    if (change !== 'same') isShown.fill(1, Math.max(0, index - contextRows), index + contextRows + 1);
  });
  const rows: DiffRow[] = [];
  let skipped = 0;
  steps.forEach(({ change, line }, index) => {
    skipped = isShown[index] ? 0 : skipped + 1;
    if (skipped === 0)
      rows.push({ change, text: tidyText(language, line), line: change === 'removed' ? undefined : line });
    else if (isShown[index + 1] !== 0)
      rows.push({ change: 'skipped', text: `  // ${plural(skipped, 'unchanged line')}` });
  });
  return rows;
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
    withContext(after.language, diffLines(after.language, pinned.get(name) ?? [], current.get(name) ?? [])),
  );
  const count = (change: DiffRow['change']) => rows.filter((row) => row.change === change).length;
  return { rows, added: count('added'), removed: count('removed') };
}

export const viewOfDiff = (language: AssemblyLanguage, { rows }: ListingDiff): ListingView => ({
  language,
  rows: rows.map(({ line, text }) => line ?? { text, kind: 'noise' }),
  text: rows.map(({ text }) => text).join('\n'),
  functions: [],
});

export const changeSigns: Record<DiffRow['change'], string> = { added: '+', removed: '−', same: '', skipped: '⋯' };
