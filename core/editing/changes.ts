/** Compilers and pads count a line's characters; editors count its UTF-16 units. Both count from 1. */
export function unitColumn(line: string, characterColumn: number): number {
  let units = 0;
  for (let column = 1; column < characterColumn; column++) units += (line.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  return units + 1;
}

export function characterColumn(line: string, unitColumn: number): number {
  return Array.from(line.slice(0, unitColumn - 1)).length + 1;
}

/** The one replacement that turns a text into another and touches the least, so that cursors stay put. */
export function smallestChange(before: string, after: string): { start: number; end: number; text: string } {
  const shortest = Math.min(before.length, after.length);
  // Neither a CRLF nor a surrogate pair may be cut in two.
  const isInsidePair = (offset: number) =>
    /^(\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(before.slice(offset - 1, offset + 1));
  let start = 0;
  while (start < shortest && before[start] === after[start]) start++;
  if (isInsidePair(start)) start--;
  let kept = 0;
  while (kept < shortest - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  if (kept > 0 && isInsidePair(before.length - kept)) kept--;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}
