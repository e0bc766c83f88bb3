// A configuration can give the right values by luck, as with a stray read that meets zeros. Check looks at the winner.
import type { Failure, Outcome } from '../outcome';
import type { Finding } from '../run/report';
import type { Inspection, Variant } from './executor';
import { findingText, type TuneResult, type WinnerCheck } from './report';
import type { Config } from './space';

/** After this many configurations with the reference's own fault, it is taken to be in all of them. */
const mostSharing = 3;

export interface Contest {
  /** The fastest that still counts as right, with its final time. Undefined when none is left, or the tune has ended. */
  nextBest(): Promise<Variant | undefined>;
  inspect(variant: Variant): Promise<Outcome<Inspection>>;
  reference: Variant | undefined;
  reject(variant: Variant, failure: Failure): void;
}

const isSameFault = (a: Finding, b: Finding) => a.kind === b.kind && a.file === b.file && a.line === b.line;

/** Checks the fastest, and then the next, until one has no finding. */
export async function findCheckedWinner(contest: Contest): Promise<{ best?: Variant; check?: WinnerCheck }> {
  const { reference } = contest;
  const inspections = new Map<Variant, Outcome<Inspection>>();
  const inspect = async (variant: Variant) => {
    const inspection = inspections.get(variant) ?? (await contest.inspect(variant));
    inspections.set(variant, inspection);
    return inspection;
  };
  const rejected: Config[] = [];
  const sharing: { variant: Variant; before: TuneResult; findings: Finding[] }[] = [];

  for (let best; sharing.length < mostSharing && (best = await contest.nextBest());) {
    const inspection = await inspect(best);
    if (inspection.status === 'cancelled') return {};
    if (inspection.status !== 'ok')
      return { best, check: { status: 'incomplete', message: inspection.message, findings: [], rejected } };
    const { findings } = inspection;
    const [first] = findings;
    if (!first) return { best, check: { status: 'ok', findings, rejected } };
    const inReference = reference && (await inspect(reference));
    if (inReference?.status === 'cancelled') return {};
    const known = inReference?.status === 'ok' ? inReference.findings : [];
    const own = findings.find((finding) => !known.some((other) => isSameFault(finding, other)));
    if (!own) sharing.push({ variant: best, before: { ...best.result }, findings });
    rejected.push(best.result.config);
    contest.reject(best, {
      status: 'findings',
      message: `Its values were right, but Check found a fault. ${findingText(own ?? first)}`,
    });
  }

  // No choice of configuration mends a fault of the kernel itself, so the times stand.
  const [fastest] = sharing;
  if (!fastest) return {};
  for (const { variant, before } of sharing) Object.assign(variant.result, { message: undefined }, before);
  const others = rejected.filter((config) => !sharing.some(({ before }) => before.config === config));
  return { best: fastest.variant, check: { status: 'findings', findings: fastest.findings, rejected: others } };
}
