import { elementCount } from '../types/cl-type';
import type { Proposal, Problem } from './problem';
import { isCertain, limitBytes, maxGuessedBytes, neededBytes } from './shapes';
import { fromGroup, fromVague, overlaps, type Sources, sourcesIn } from './trace/sources';
import type { Trace } from './trace/trace';

/** Expressions evaluated over all work-items: a few milliseconds on a CPU, and seconds on the emulator. */
const maxOperations = 12e6;

const costs = { noOutput: 100, fault: 40, division: 20, onlyZeros: 10 };
/** A change that saves less than this is not worth moving away from the defaults. */
export const worthwhileGain = 0.3;

interface Verdict {
  /** Zero for a launch with nothing wrong. */
  cost: number;
  /** How many times the work or the memory must halve to be within budget. */
  excess: number;
  /** What a change could help. */
  suspects: Sources;
}

/** 0 for no output, 1 for nothing but zeros, and 2 for more. */
function outputOf({ writes, writesValues }: Trace): number {
  return Number(writes) + Number(writesValues);
}

export const certainFaults = ({ faults }: Trace) => faults.filter((fault) => !overlaps(fault.sources, fromVague));

export function judge(problem: Problem, { trace, geometry }: Proposal): Verdict {
  const { kernel, survey, known } = problem;
  const faults = certainFaults(trace);
  let suspects = sourcesIn(faults);
  const kinds = new Set(faults.map(({ kind }) => kind));
  // Dividing by zero spoils a value; the other faults spoil memory or never end.
  let cost =
    Math.log2(faults.length || 1) +
    (kinds.delete('division') ? costs.division : 0) +
    (kinds.size > 0 ? costs.fault : 0);
  let excess = Math.log2(Math.max(1, (trace.operations * elementCount(geometry.global)) / maxOperations));
  if (excess > 0) suspects |= trace.uses.repeat | trace.uses.tested;
  for (const arg of kernel.args) {
    if ((arg.kind !== 'buffer' && arg.kind !== 'local') || known.shapes[arg.name]) continue;
    const accesses = trace.accesses.get(arg.name)?.filter(isCertain) ?? [];
    const ratio = neededBytes(accesses) / Math.min(maxGuessedBytes, limitBytes(problem, arg));
    if (ratio <= 1) continue;
    excess += 4 + Math.log2(ratio);
    suspects |= sourcesIn(accesses);
  }
  if (trace.isComplete && outputOf(trace) < outputOf(survey)) {
    // Getting further into the body counts as progress, since several guards may stand in the way.
    cost += (trace.writes ? costs.onlyZeros : costs.noOutput) + 1 / (1 + trace.steps);
    suspects |= trace.uses.tested | fromGroup;
  }
  return { cost: cost + Math.min(excess, 90), excess, suspects };
}
