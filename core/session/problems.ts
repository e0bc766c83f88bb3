import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Diagnostic } from '../build/report';
import type { Failure, PadPath } from '../outcome';
import { fileName } from '../pad/names';
import { isWarning } from '../run/remarks';
import type { Finding, Remarks, Report } from '../run/report';

export interface Problem extends Diagnostic {
  /** `build`, `launch`, or a finding's or note's kind. */
  origin: string;
  padPath?: PadPath;
}

const fromFailure = (
  { status, message, file, line, column, padPath, fixes }: Failure,
  origin: string = status,
): Problem => ({
  severity: 'error',
  origin,
  message,
  file,
  line,
  column,
  padPath,
  fixes,
});

/** The other side of a race is listed, and marked, at its own line. */
function fromFinding({ kind, ...finding }: Finding): Problem[] {
  const others = (finding.sites ?? []).filter(
    ({ file, line }) => line !== undefined && (line !== finding.line || file !== finding.file),
  );
  return [
    { ...finding, severity: 'error', origin: kind },
    ...others.map(({ file, line, column, action }): Problem => ({
      file,
      line,
      column,
      severity: 'note',
      origin: kind,
      message: `The other work-item ${action} here.`,
    })),
  ];
}

/** Why a run would be refused. A file that has no kernel yet, such as a new one, is not at fault. */
export const launchProblemOf = ({ build, launchProblem }: Report) =>
  build?.kernels.length === 0 ? undefined : launchProblem;

/** A run's remarks, or a build's, with the warnings about kernels that did not run. */
function remarksOf({ run, portability = { findings: [], notes: [] }, form }: Report): Remarks {
  if (!run) return portability;
  const launched = new Set(form?.steps.map((step) => step.kind === 'launch' && step.kernel));
  return {
    findings: run.findings,
    notes: [...run.notes, ...portability.notes.filter(({ kernel = '' }) => !launched.has(kernel))],
  };
}

/** Everything in a report that needs the user's eye, with each thing once. */
export function problemsOf(report: Report | undefined): Problem[] {
  if (!report) return [];
  const { build } = report;
  const launchProblem = launchProblemOf(report);
  const diagnostics = build?.diagnostics.map((diagnostic): Problem => ({ ...diagnostic, origin: 'build' })) ?? [];
  const remarks = remarksOf(report);
  const findings = remarks.findings.flatMap(fromFinding);
  const notes = remarks.notes.map(({ kind, ...note }): Problem => ({
    ...note,
    severity: isWarning({ kind }) ? 'warning' : 'note',
    origin: kind,
  }));
  const isExplained =
    report.status === 'ok' ||
    (report.status === 'build-failed' &&
      !report.fixes?.length &&
      diagnostics.some(({ severity }) => severity === 'error')) ||
    (report.status === 'findings' && findings.length > 0);
  const failures = [
    ...(isExplained ? [] : [fromFailure(report)]),
    ...(launchProblem && report.status === 'ok' ? [fromFailure(launchProblem, 'launch')] : []),
  ];
  return [...failures, ...findings, ...diagnostics, ...notes];
}

/** Where a value is in a pad's text, or else the nearest thing around it that is there. */
export function offsetInPad(text: string, path: PadPath): number {
  const tree = parseTree(text);
  for (let length = path.length; tree && length > 0; length--) {
    const node = findNodeAtLocation(tree, path.slice(0, length));
    if (node) return (node.parent?.type === 'property' ? node.parent : node).offset;
  }
  return 0;
}

/** Such as `blur.cl:3:21`. */
export const placeText = (file: string, line?: number, column?: number) =>
  [fileName(file), line, column].filter(Boolean).join(':');

/** A report's worst problem in one line, with a count of the rest. Empty when it has none. */
export function worstProblemText(report: Report): string {
  const problems = problemsOf(report).filter(({ severity }) => severity !== 'note');
  const worst = problems.find(({ severity }) => severity === 'error') ?? problems[0];
  if (!worst) return '';
  const place = worst.file ? `${placeText(worst.file, worst.line)}: ` : '';
  return `${place}${worst.message}${problems.length > 1 ? ` (and ${problems.length - 1} more)` : ''}`;
}
