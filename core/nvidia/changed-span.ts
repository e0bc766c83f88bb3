/** The one replacement of whole lines that turns a text into another: what lies between their common start and end. */
export function changedSpan(before: string, after: string): { start: number; removed: number; inserted: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  for (let at = 0; at < shorter && before[at] === after[at]; at++) if (before[at] === '\n') start = at + 1;
  let kept = 0;
  for (let back = 1; back <= shorter - start && before.at(-back) === after.at(-back); back++)
    if (before.at(-back) === '\n') kept = back;
  return { start, removed: before.length - start - kept, inserted: after.slice(start, after.length - kept) };
}
