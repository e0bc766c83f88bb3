import {
  type AssemblyLanguage,
  type Category,
  categoryNames,
  functionsOf,
  type Listing,
  type ListingLine,
  type Mark,
} from './listing';
import { registerPatterns, registerUse } from './registers';
import { compactSass } from './sass';

/** Rows count from 0, and `end` is included. */
export interface RowRange {
  start: number;
  end: number;
}

/** The lines of a listing that a viewer shows. */
export interface ListingView {
  language: AssemblyLanguage;
  rows: ListingLine[];
  text: string;
  functions: (RowRange & { name: string })[];
}

/** A line as it is shown when directives are hidden. */
export function tidyText(language: AssemblyLanguage, { text, kind }: ListingLine): string {
  if (language === 'sass') return kind === 'instruction' ? compactSass(text) : text;
  return text.replace(/[ \t]+/g, (_, at: number) => (at === 0 ? '  ' : ' '));
}

export function viewOf(listing: Listing, filter: { kernel?: string; raw: boolean }): ListingView {
  const { language } = listing;
  const shown = filter.kernel === undefined ? listing.functions : functionsOf(listing, filter.kernel);
  const rows: ListingLine[] = [];
  const add = (lines: ListingLine[]) =>
    lines.forEach((line) => (filter.raw || line.kind !== 'noise') && rows.push(line));
  const isWhole = filter.kernel === undefined;
  let next = 0;
  const functions = shown.map(({ name, start: first, lines }) => {
    if (isWhole) add(listing.lines.slice(next, first));
    if (rows.length > 0 && !(isWhole && filter.raw)) rows.push({ text: '', kind: 'noise' });
    next = first + lines.length;
    const start = rows.length;
    add(lines);
    return { name, start, end: rows.length - 1 };
  });
  if (isWhole) add(listing.lines.slice(next));
  const text = rows.map((row) => (filter.raw ? row.text : tidyText(language, row))).join('\n');
  return { language, rows, text, functions };
}

/** What one source line became, counting what was inlined into it. */
export interface LineCost {
  rows: number[];
  instructions: number;
  marks: Partial<Record<Mark, number>>;
}

/** By file, then by line. */
type SourceCosts = Map<string, Map<number, LineCost>>;

export function costsBySource(rows: readonly ListingLine[]): SourceCosts {
  const files: SourceCosts = new Map();
  rows.forEach(({ origins = [], operation, isUncounted }, row) => {
    for (const { file, line } of origins) {
      let lines = files.get(file);
      if (!lines) files.set(file, (lines = new Map()));
      let cost = lines.get(line);
      if (!cost) lines.set(line, (cost = { rows: [], instructions: 0, marks: {} }));
      if (cost.rows.at(-1) === row) continue;
      cost.rows.push(row);
      if (!operation || isUncounted) continue;
      cost.instructions++;
      for (const mark of operation.marks) cost.marks[mark] = (cost.marks[mark] ?? 0) + 1;
    }
  });
  return files;
}

/** Instructions as they stand in the code, the commonest first. A loop's body counts once. */
export function instructionMix(rows: readonly ListingLine[]): { category: Category; count: number }[] {
  const counts = new Map((Object.keys(categoryNames) as Category[]).map((category) => [category, 0]));
  for (const { operation, isUncounted } of rows)
    if (operation && !isUncounted) counts.set(operation.category, (counts.get(operation.category) ?? 0) + 1);
  const mix = [...counts].map(([category, count]) => ({ category, count }));
  return mix.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
}

/** Joins ascending rows into runs, across gaps of up to `gap` rows. */
export function runsOf(rows: readonly number[], gap = 0): RowRange[] {
  const runs: RowRange[] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && row - last.end <= gap + 1) last.end = row;
    else runs.push({ start: row, end: row });
  }
  return runs;
}

/** Each function, and each block from its label to the next. */
export function foldsOf({ rows, functions, language }: ListingView): RowRange[] {
  const folds = functions.flatMap(({ start, end }) => {
    const labels = [];
    for (let row = start; row <= end; row++) if (rows[row]?.kind === 'label') labels.push(row);
    const bodyEnd = language === 'ptx' ? end : end + 1;
    return [{ start, end }, ...labels.map((row, index, all) => ({ start: row, end: (all[index + 1] ?? bodyEnd) - 1 }))];
  });
  return folds.filter(({ start, end }) => end > start);
}

/**
 * The row that defines a label, function, variable or register used at a row. A register's is the nearest write
 * above, or else the last one below, which reaches it around a loop.
 */
export function findDefinition(view: ListingView, word: string, row: number): number | undefined {
  const { rows, language } = view;
  const { start, end } = view.functions.find((range) => range.start <= row && row <= range.end) ?? {
    start: 0,
    end: -1,
  };
  const isRegister = word.match(registerPatterns[language])?.[0] === word;
  const defines = (line: ListingLine) =>
    isRegister ? registerUse(language, line).writes.includes(word) : line.label === word;
  const length = end - start + 1;
  for (let back = 1; back <= length; back++) {
    const candidate = start + ((row - start - back + length) % length);
    const line = rows[candidate];
    if (line && defines(line)) return candidate;
  }
  if (isRegister) return undefined;
  const declares = ({ kind, origins, text }: ListingLine) =>
    kind === 'code' && !origins && text.split(/[^\w$]+/).includes(word);
  const declaration = rows.findIndex(declares);
  return declaration < 0 ? undefined : declaration;
}

/** The most live registers in each of up to `parts` equal stretches of the code, and whether it spills there. */
export function pressureProfile(rows: readonly ListingLine[], parts: number) {
  const counted = [...rows.keys()].filter((row) => rows[row]?.operation && rows[row].liveRegisters !== undefined);
  const scale = Math.min(1, parts / counted.length);
  const profile: { row: number; live: number; spills: boolean }[] = [];
  counted.forEach((row, index) => {
    const { liveRegisters: live = 0, operation } = rows[row] ?? {};
    const part = (profile[Math.floor(index * scale)] ??= { row, live, spills: false });
    if (live > part.live) Object.assign(part, { row, live });
    part.spills ||= operation?.marks.includes('spill') ?? false;
  });
  return profile;
}
