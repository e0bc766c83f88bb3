import type { Failure } from '../outcome';
import { verdictOf } from '../run/remarks';
import type { Report, RunResult } from '../run/report';

/** What one kernel executed in the groups that were checked, most frequent first. */
export interface InstructionCounts {
  kernel: string;
  total: number;
  counts: { name: string; count: number; bytes?: number }[];
}

export interface CheckResult {
  partial: boolean;
  /** Says what was checked and what was not. */
  coverage: string;
  checkedGroups: number;
  totalGroups: number;
  /** From the emulator, where it ran. */
  instructions: InstructionCounts[];
  /** The device memory that the check took, beside the buffers. */
  shadowBytes?: number;
  /** The emulator stopped before it had run what it meant to. */
  ranOutOfTime?: boolean;
  /** The emulator is still looking for values that were never set. */
  awaitsEmulator?: boolean;
}

/** The findings and notes are in `run`. */
export type CheckReport = Report & { check?: CheckResult };

/** Finding nothing in part of a launch is no pass. */
export function checkVerdictOf(
  run: RunResult,
  { partial, coverage }: Pick<CheckResult, 'partial' | 'coverage'>,
): Failure | { status: 'ok' } {
  const verdict = verdictOf(run);
  if (verdict.status !== 'ok' || !partial) return verdict;
  return { status: 'incomplete', message: `Nothing was found, but not everything was checked. ${coverage}` };
}
