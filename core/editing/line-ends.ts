import { diffArrays } from 'diff';

const lineEnd = /\r\n|\r|\n/g;

/** Past this, a file is so changed that its usual line end serves for all of it. */
const diffTimeoutMs = 1000;

/**
 * The edited text with the original's line ends. An editor keeps one kind for a whole file, so a mixed file would
 * otherwise change on lines that nobody touched.
 */
export function withLineEndsOf(original: string, edited: string): string {
  const ends = original.match(lineEnd) ?? [];
  const counts = new Map<string, number>();
  for (const end of ends) counts.set(end, (counts.get(end) ?? 0) + 1);
  const usual = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
  if (usual === undefined) return edited;

  const lines = edited.split(lineEnd);
  const changes = counts.size > 1 && diffArrays(original.split(lineEnd), lines, { timeout: diffTimeoutMs });
  if (!changes) return lines.join(usual);

  let originalLine = 0;
  const newEnds = changes.flatMap(({ added, removed, count }) => {
    const first = originalLine;
    if (!added) originalLine += count;
    return removed ? [] : Array.from({ length: count }, (_, line) => (added ? usual : (ends[first + line] ?? usual)));
  });
  // A lone CR before an empty line's LF would read as one line end.
  const endOf = (line: number) =>
    newEnds[line] === '\r' && lines[line + 1] === '' && newEnds[line + 1] === '\n' && line + 2 < lines.length
      ? '\r\n'
      : newEnds[line];
  return lines.map((text, line) => (line < lines.length - 1 ? text + endOf(line) : text)).join('');
}
