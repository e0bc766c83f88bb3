import type { BuildReport } from '../build/report';
import { formatCount, plural } from '../format';
import type { Failure } from '../outcome';
import { guessesText } from '../plan/guesses-behind';
import type { PlannedBuffer } from '../plan/plan';
import { elementCount } from '../types/cl-type';
import type { BufferResult, Finding, Note, Remark, Report } from './report';

/** A note about something that is wrong if it happens, rather than only worth knowing. */
export const isWarning = ({ kind }: Pick<Note, 'kind'>) => kind === 'possible-undefined-behaviour';

/** Writes found in a guard region, in elements. `reach` is how far out the farthest lies. */
export interface Overrun {
  side: 'before' | 'after';
  changed: number;
  reach: number;
  /** The writes go on to the guard's end, and perhaps beyond. */
  fillsGuard: boolean;
}

export const guessedSizeAdvice = ({ name, shapeGuessed }: PlannedBuffer) =>
  shapeGuessed ? ` The size of ${name} was a guess: set its shape if it should be larger.` : '';

export function overrunFinding(buffer: PlannedBuffer, { side, changed, reach, fillsGuard }: Overrun): Finding {
  const count = elementCount(buffer.shape);
  const farthest = side === 'after' ? count - 1 + reach : -reach;
  const where = side === 'after' ? 'past the end' : 'before the start';
  // A write that left a value as it was cannot be counted.
  const mayBeMore = fillsGuard || (changed > 1 && changed < reach);
  return {
    kind: 'out-of-bounds',
    buffer: buffer.name,
    message:
      `${mayBeMore ? 'At least ' : ''}${plural(changed, 'element')} written ${where} of ${buffer.name}, which has ${formatCount(count)}: ` +
      `as far as index ${formatCount(farthest)}${fillsGuard ? ' or beyond' : ''}.${guessedSizeAdvice(buffer)} Check finds the line.`,
  };
}

/** A guard shows that a buffer was overrun, and not where. */
export const isGuardFinding = ({ kind, line }: Pick<Remark, 'kind' | 'line'>) =>
  kind === 'out-of-bounds' && line === undefined;

/** Whether a kernel crashed or overran a buffer at a line that only Check can tell. A compiler's crash is no kernel's. */
export function isLineUnknown(report: Report & { check?: object }): boolean {
  if (report.status === 'crashed') return report.build?.succeeded === true && report.line === undefined;
  return !report.check && (report.run?.findings.some(isGuardFinding) ?? false);
}

/** For a buffer so near the device's limit that there is no room for a guard on these sides. */
export function unguardedNotes(buffer: string, sides: readonly Overrun['side'][]): Note[] {
  if (sides.length === 0) return [];
  const where = sides.includes('after') ? 'outside it' : 'before its start';
  const message = `${buffer} is as large as the device allows, which leaves no room for a guard: a write ${where} would not be noticed.`;
  return [{ kind: 'not-checked', buffer, message }];
}

/** Such as `[3, 7]`. */
export function formatIndex(index: number, shape: readonly number[]): string {
  const coordinates = shape.map((extent, axis) => Math.floor(index / elementCount(shape.slice(axis + 1))) % extent);
  return `[${coordinates.join(', ')}]`;
}

/** What is worth a look in a buffer that kernels may have written. */
export function outputNotes({ name, hasInit }: PlannedBuffer, { summary, shape, comparison }: BufferResult): Note[] {
  if (comparison?.passed) return [];
  if (summary.firstNanIndex !== undefined) {
    const message = `${name} holds ${plural(summary.nanCount, 'NaN')}; the first is at ${name}${formatIndex(summary.firstNanIndex, shape)}.`;
    return [{ kind: 'first-nan', buffer: name, message }];
  }
  const isZero = Number(summary.min) === 0 && Number(summary.max) === 0 && summary.infinityCount === 0;
  const message = `${name} is still all zeros: it was never written, or only with zeros.`;
  return isZero && !hasInit ? [{ kind: 'never-written', buffer: name, message }] : [];
}

/** A build can succeed with errors of CLPad's own finding, such as a function that is never defined. Its results are suspect. */
export function buildNotes({ diagnostics }: BuildReport): Note[] {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const distinct = errors.filter(({ message }, at) => errors.findIndex((each) => each.message === message) === at);
  return distinct.map(({ file, line, column, message, fixes }) => ({
    kind: 'build-error',
    file,
    line,
    column,
    message: `The results may be wrong, although the program built: ${message}${fixes?.[0] ? ` Fix: ${fixes[0].title}.` : ''}`,
  }));
}

/** Why a run that finished has failed, if it has. */
export function verdictOf({
  findings,
  buffers,
}: {
  findings: Finding[];
  buffers: Record<string, Pick<BufferResult, 'shape' | 'comparison' | 'guesses'>>;
}): Failure | { status: 'ok' } {
  const [finding] = findings;
  if (finding) {
    const more = findings.length > 1 ? ` (and ${plural(findings.length - 1, 'more finding')})` : '';
    return { status: 'findings', message: finding.message + more };
  }
  for (const [name, { comparison, shape, guesses }] of Object.entries(buffers)) {
    if (!comparison || comparison.passed) continue;
    const first = comparison.firstMismatch;
    const example = first
      ? ` The first is ${name}${formatIndex(first.index, shape)}: got ${first.got}, wanted ${first.wanted}.`
      : '';
    return {
      status: 'wrong-result',
      message: `${name} differs from what is expected in ${formatCount(comparison.mismatches)} of ${plural(comparison.compared, 'value')}.${example}${guessesText(guesses)}`,
    };
  }
  return { status: 'ok' };
}
