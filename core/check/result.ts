import type { Report } from '../run/report';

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
  instructions: InstructionCounts[];
}

/** The findings and notes are in `run`. */
export type CheckReport = Report & { check?: CheckResult };
