// The emulator reports more than is certain. This decides what may fail a run.
import type { LoggedReport, LoggedSite } from './oclgrind-log';
import type { InstructionCounts } from './result';
import { placeKey, type Tallied } from './tally';

/** All that is known of some launches that ran together. */
export interface Evidence {
  tallied: Tallied[];
  instructions: InstructionCounts[];
  /** Some input stood in for data that was not computed. It was left uninitialised, so that its uses are reported. */
  hasStandIns: boolean;
  tracksValues: boolean;
}

/** `doubt` is why it is only a note. */
export type Judged = Tallied & { doubt?: string };

/** The emulator loses track of which values are set in these. */
const mistracked = /^call (fract|modf|sincos|frexp|lgamma_r|remquo|async_work_group_strided_copy)$/;

/** Whole structs are moved with their padding. */
const movesPadding = ({ instruction }: LoggedSite) => /llvm\.mem(cpy|move)/.test(instruction);

/** Passing on a struct that is partly set does no harm. */
const isPrivateCopy = (report: LoggedReport) => report.kind === 'uninitialized' && report.address?.space === 'private';

const calls = ({ instructions }: Evidence, { report }: Tallied, name: RegExp) =>
  instructions.some(({ kernel, counts }) => kernel === report.kernel && counts.some((each) => name.test(each.name)));

function ownDoubt(each: Tallied, evidence: Evidence): string | undefined {
  const { report } = each;
  if (report.kind === 'array-index' && report.length <= 1)
    return 'An array this short may stand for one of any length.';
  if (report.kind === 'race') {
    if (report.hasRead && report.sites.some(({ instruction }) => /atom(ic)?_(cmp)?xchg/.test(instruction)))
      return 'This is safe if the value read is only the first guess of a compare-and-swap loop.';
    if (calls(evidence, each, /^call (\w+_)?mem_fence$/) && calls(evidence, each, /^call atom/))
      return 'The kernel has fences and atomics, and the emulator cannot tell whether they order the two.';
  }
  if (report.kind !== 'uninitialized') return undefined;
  if (report.sites.some(movesPadding)) return 'It may be only padding.';
  if (calls(evidence, each, mistracked)) return 'The kernel uses a built-in through which the emulator loses track.';
  return undefined;
}

/** Whether a stand-in may have steered every work-group that made the report. */
function followsFromStandIns({ report, parties }: Tallied, { tallied, tracksValues }: Evidence): boolean {
  if (!tracksValues) return true;
  // Writes of one value do not race, so there the values matter too.
  const valuesMatter = report.kind === 'race' && !report.hasRead;
  const steered = tallied.flatMap((other) =>
    other.report.kind === 'uninitialized' && (valuesMatter || other.report.use !== 'stored')
      ? other.parties.flat()
      : [],
  );
  return parties.every((party) => party.some((group) => steered.includes(group)));
}

/** Leaves out what only repeats another report or follows from one, and marks what is doubtful. */
export function judge(evidence: Evidence, alsoFound: readonly Judged[] = []): Judged[] {
  const { tallied, hasStandIns } = evidence;
  const placeOf = ({ report }: Tallied) => String(report.sites.map(placeKey));
  const invalidPlaces = new Set(tallied.filter(({ report }) => report.kind === 'invalid').map(placeOf));
  const judged = tallied
    .filter((each) => !(each.report.kind === 'array-index' && invalidPlaces.has(placeOf(each))))
    .filter(({ report }) => !(hasStandIns && report.kind === 'uninitialized'))
    .filter(({ report }) => !isPrivateCopy(report))
    .map((each): Judged => {
      const isSecondHand = hasStandIns && followsFromStandIns(each, evidence);
      const doubt = 'This may follow from data that the partial check did not compute; a full check would tell.';
      return { ...each, doubt: isSecondHand ? doubt : ownDoubt(each, evidence) };
    });
  const spoilsValues = [...judged, ...alsoFound].some(
    ({ report, doubt }) =>
      !doubt && ((report.kind === 'invalid' && report.verb === 'read') || (report.kind === 'race' && report.hasRead)),
  );
  return judged.map((each) =>
    spoilsValues && each.report.kind === 'uninitialized'
      ? { ...each, doubt: 'It may be the value of a read that is reported as a finding.' }
      : each,
  );
}
