// The emulator reports more than is certain. This decides what may fail a run.
import { functionNameOf, isMistracked, passesLanesOn } from './built-ins';
import type { Call } from './instructions';
import type { LoggedReport, LoggedSite } from './oclgrind-log';
import { raceDoubts } from './sentences';
import { placeKey, type Tallied } from './tally';

/** All that is known of some launches that ran together. */
export interface Evidence {
  tallied: Tallied[];
  calls: Call[];
  /** Some input stood in for data that was not computed. It was left uninitialised, so that its uses are reported. */
  hasStandIns: boolean;
  tracksValues: boolean;
  /** Some image's format was a guess. */
  guessesImageFormat?: boolean;
  /** Whether the source lets one of two accesses wait for the other, by way of an atomic. */
  atomicsMayOrder(this: void, kernel: string, sites: LoggedSite[]): boolean;
}

/** `doubt` is why it is only a note. */
export type Judged = Tallied & { doubt?: string };

/** Whole structs are moved with their padding. */
const movesPadding = ({ instruction }: LoggedSite) => /llvm\.mem(cpy|move)/.test(instruction);

/** Moving a value that is partly set does no harm, and the tracker follows it to wherever it is used. */
const isMove = (report: LoggedReport) =>
  report.kind === 'uninitialized' &&
  (report.address?.space === 'private' ||
    report.address?.space === 'local' ||
    report.sites.some(({ instruction }) => passesLanesOn(instruction)));

/** Any other built-in that gives a vector, unless every lane of its result needs all of its arguments. */
const mayWorkByLane = ({ instruction }: LoggedSite) => /= call [^@]*> @(?!\w*normalize)/.test(instruction);

const setsByExchange = (report: LoggedReport) =>
  report.kind === 'uninitialized' &&
  report.address?.space === 'local' &&
  report.sites.some(({ instruction }) => instruction.includes('atomic_xchg'));

const isFence = (symbol: string) => functionNameOf(symbol).endsWith('mem_fence');

function ownDoubt(
  { report }: Tallied,
  { tallied, calls, guessesImageFormat, atomicsMayOrder }: Evidence,
): string | undefined {
  const called = calls.flatMap(({ kernel, symbol }) => (kernel === report.kernel ? symbol : []));
  if (report.kind === 'array-index' && report.length <= 1)
    return 'An array this short may stand for one of any length.';
  if (report.kind === 'race') {
    if (report.hasRead && report.sites.some(({ instruction }) => /atom(ic)?_(cmp)?xchg/.test(instruction)))
      return raceDoubts.firstGuess;
    if (called.some(isFence) && atomicsMayOrder(report.kernel ?? '', report.sites)) return raceDoubts.ordered;
  }
  if (report.kind !== 'uninitialized') return undefined;
  if (report.sites.some(movesPadding)) return 'It may be only padding.';
  if (report.isAfterFirstChannel && guessesImageFormat)
    return 'The first channel is set, and the number of channels was a guess.';
  if (report.use === 'decision' && report.sites.some(mayWorkByLane)) return 'It may be only a lane that is never used.';
  if (tallied.some((other) => other.report.kernel === report.kernel && setsByExchange(other.report)))
    return 'An atomic exchange set some memory, and the emulator still takes that for unset.';
  const mistracked = called.find(isMistracked);
  return mistracked && `The emulator loses track of values in ${functionNameOf(mistracked)}, so they may well be set.`;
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
    .filter(({ report }) => !isMove(report))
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
