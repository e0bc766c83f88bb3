import { smallestChange } from '../editing/changes';

/** The smallest change from one text to another, widened to whole lines. */
export function changedSpan(before: string, after: string): { start: number; removed: number; inserted: string } {
  const change = smallestChange(before, after);
  const start = before.slice(0, change.start).lastIndexOf('\n') + 1;
  const lineEnd = before.indexOf('\n', change.end);
  const kept = lineEnd < 0 ? 0 : before.length - lineEnd;
  return { start, removed: before.length - start - kept, inserted: after.slice(start, after.length - kept) };
}
