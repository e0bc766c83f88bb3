// What a result leaves out, in words.
import { formatCount, plural } from '../format';
import type { Position } from '../outcome';
import type { Note } from '../run/report';
import { itemText } from './items';
import type { CellWrites, DebugResult, WatchResult } from './result';
import { mostVisits, visitsHeld, watchCell } from './tables';
import type { LoopRun, Trace } from './trace';

/** Such as `Turns 0 to 255 of 1,000 are kept.` */
export function keptTurnsText({ turns, count }: LoopRun): string {
  const [first, last] = [turns[0]?.number, Math.min(turns.at(-1)?.number ?? 0, count - 1)];
  return first === undefined || first > last
    ? `None of this loop's ${plural(count, 'turn')} lies in its window.`
    : `Only turns ${formatCount(first)} to ${formatCount(last)} of this loop's ${formatCount(count)} are kept.`;
}

/** The first cell of each kind that has no value. */
export function watchProblems({ table, expression }: WatchResult): string[] {
  const firsts = new Map<string, { where: string; count: number }>();
  if (!table) return [];
  for (const { item, visits, place } of table.items) {
    for (let column = 0; column < visitsHeld(table, visits); column++) {
      const { problem } = watchCell(table, place, column);
      if (!problem) continue;
      const where = `work-item ${itemText(item, table.launch.rank)}, visit ${table.firstVisit + column}`;
      const first = firsts.get(problem) ?? { where, count: 0 };
      firsts.set(problem, { ...first, count: first.count + 1 });
    }
  }
  return [...firsts].map(
    ([problem, { where, count }]) =>
      `${expression} ${problem.replace(/^out/, 'reads out')} ${count === 1 ? 'in' : `${formatCount(count)} times, first in`} ${where}. It has no value there, and the kernel is not affected.`,
  );
}

export const noWritesText = ({ buffer, index }: CellWrites) =>
  `Nothing wrote ${buffer}[${index}]. It still holds its initial value.`;

export const keptWritesText = ({ first, kept, count }: CellWrites) =>
  `Only writes ${formatCount(first)} to ${formatCount(Math.min(count, first + kept) - 1)} of ${formatCount(count)} are listed.`;

export const cutTraceText = 'The work-item does more than one trace can hold, so its last steps are missing.';

/** `remedies` say how to move a window. */
export function remarksOfResult(
  { notes, watches, writes, sought, trace: { isCut } }: DebugResult,
  { loops }: Trace,
  remedies: { turn(loop: Position): string; visit: string },
): Note[] {
  const isMissed = sought?.isFound === false;
  const gaps = new Map(
    loops
      .filter(({ hasGap }) => hasGap && !isMissed)
      .reverse()
      .map((loop) => [loop.number, loop]),
  );
  const ofWatch = (watch: WatchResult): Note[] => {
    const { file, line, table, expression } = watch;
    const most = table ? mostVisits(table) : 0;
    const isPartial = table && (table.firstVisit > 0 || most > table.visitsKept);
    const kept =
      isPartial && `${formatCount(table.firstVisit)} to ${formatCount(table.firstVisit + table.visitsKept - 1)}`;
    return [
      ...watchProblems(watch).map((message) => ({ kind: 'watch-problem', message, file, line })),
      ...(kept
        ? [
            {
              kind: 'window',
              message: `Only visits ${kept} of ${formatCount(most)} are kept for ${expression}. ${remedies.visit}`,
              file,
              line,
            },
          ]
        : []),
    ];
  };
  return [
    ...(isMissed ? [{ kind: 'not-found', message: sought.message }] : []),
    ...notes,
    ...[...gaps.values()].map((loop) => ({
      kind: 'window',
      message: `${keptTurnsText(loop)} ${remedies.turn(loop.position)}`,
      ...loop.position,
    })),
    ...(isCut && !isMissed ? [{ kind: 'window', message: cutTraceText }] : []),
    ...watches.flatMap(ofWatch),
    ...(writes && writes.count > writes.kept ? [{ kind: 'window', message: keptWritesText(writes) }] : []),
  ];
}
