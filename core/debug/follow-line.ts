import { splitLines } from '../text';

/** Says where lines are after an edit, counted from 1. */
export function followLines(before: string, after: string) {
  const [old, now] = [splitLines(before), splitLines(after)];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const lastChanged = now.length - tail;
  const byText = new Map<string, number[]>();
  for (let line = head + 1; line <= lastChanged; line++) {
    const text = now[line - 1]?.trim() ?? '';
    const lines = byText.get(text) ?? [];
    lines.push(line);
    if (text) byText.set(text, lines);
  }

  /** Missing for a line that was itself changed. */
  function unchanged(line: number): number | undefined {
    if (line <= head) return line;
    if (line > old.length - tail) return line + now.length - old.length;
    const same = byText.get(old[line - 1]?.trim() ?? '');
    return same?.reduce((best, each) => (Math.abs(each - line) < Math.abs(best - line) ? each : best));
  }

  /** A line that was changed stays as far below the last that was not. */
  function nearest(line: number): number {
    for (let above = line; above > head; above--) {
      const moved = unchanged(above);
      if (moved) return above === line ? moved : Math.min(moved + line - above, lastChanged);
    }
    return line <= head ? line : Math.max(head + 1, Math.min(line, lastChanged));
  }

  return { unchanged, nearest };
}
