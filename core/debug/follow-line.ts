import { splitLines } from '../text';

/** Where a line is after an edit, counted from 1. One that was itself changed stays as far below the last that was not. */
export function followLine(before: string, after: string, line: number): number {
  const [old, now] = [splitLines(before), splitLines(after)];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (line <= head) return line;
  if (line > old.length - tail) return line + now.length - old.length;
  const changed = now.slice(head, now.length - tail);
  for (let above = line; above > head; above--) {
    const wanted = old[above - 1]?.trim();
    const same = changed.flatMap((text, at) => (wanted && text.trim() === wanted ? head + at + 1 : []));
    const [nearest] = same.sort((a, b) => Math.abs(a - above) - Math.abs(b - above));
    if (nearest) return Math.min(nearest + line - above, head + changed.length);
  }
  return Math.max(head + 1, Math.min(line, head + changed.length));
}
