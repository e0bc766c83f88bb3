import type { FieldTolerance } from '../data/results';
import type { DeviceSummary } from '../device/device';
import { formatCount, plural } from '../format';
import { toleranceText } from '../measure/agreement';
import { formatFactor } from '../measure/verdict';
import type { Failure, FailureStatus, Outcome, PadEdit } from '../outcome';
import type { Finding, Report } from '../run/report';
import { placeText } from '../session/problems';
import { type Config, configText, type SpaceSource } from './space';

/** NVIDIA's figures. Of several timed kernels, each is the worst. */
export interface TrialResources {
  registers: number;
  spillBytes: number;
  localBytes: number;
  occupancyPercent?: number;
}

export interface TuneResult {
  config: Config;
  status: 'ok' | FailureStatus;
  message?: string;
  /** Of the sum of the timed steps. Only a right result is timed. */
  medianNs?: number;
  samples?: number;
  /** It was among the leaders, and its time is from their interleaved rounds. */
  finalist?: boolean;
  resources?: TrialResources;
}

/** What every configuration's output was compared with. */
export interface CheckedAgainst {
  /** The untuned pad, or where that does not run, one configuration. It is `expect` where that covers everything. */
  reference: 'expect' | 'untuned' | Config;
  /** Of every buffer that was checked on the pad's own data. */
  tolerances: Record<string, FieldTolerance>;
  /** Those of them that were checked against their `expect`, beside a reference for the rest. */
  expected?: string[];
  /** The inputs that held seeded data in a second comparison. */
  seeded?: string[];
}

/** What Check made of the winner. It has findings only when the reference has them too. */
export interface WinnerCheck {
  status: 'ok' | 'findings' | 'incomplete';
  /** Why it was incomplete. */
  message?: string;
  findings: Finding[];
  /** Faster configurations whose values were right, and in which Check found a fault. */
  rejected: Config[];
}

/** What is known of a tune before any configuration is tried. */
export interface TuneSetup {
  device: DeviceSummary;
  source: SpaceSource;
  /** The bundle's texts after any proposal, for building a configuration again once the files have changed. */
  texts: Record<string, string>;
  /** Present when the pad has no space: these edits write the proposed one, with the vars that it needs. */
  proposal?: PadEdit[];
  /** The configurations that meet the conditions, or all combinations where they are too many to count. */
  size: number;
  strategy: 'exhaustive' | 'guided';
}

export interface TuneProgress {
  phase: 'searching' | 'confirming' | 'checking';
  done: number;
  /** Missing under a time budget. */
  total?: number;
  fraction: number;
  secondsLeft?: number;
}

export interface Tune extends TuneSetup {
  /** In the order in which they ended, with an earlier tune's first. */
  results: TuneResult[];
  /** Named only once the leaders have been measured again, and Check has looked at it. */
  best?: TuneResult;
  winnerCheck?: WinnerCheck;
  untuned?: TuneResult;
  /** The untuned pad's time over the best's. Present only when the best is faster beyond doubt. */
  speedup?: number;
  checked?: CheckedAgainst;
  /** Every configuration has been tried. Otherwise the tune can be resumed. */
  complete: boolean;
  /** How many of the results come from an earlier tune. */
  resumed: number;
  /** Why an earlier tune's results were not taken as they stood. */
  resumeProblem?: 'inputs-changed' | 'older-release';
  /** Present where the device's clock could not be taken as it stands. */
  clockNote?: string;
  builds: number;
  workers: number;
  /** The largest worker's resident memory. */
  workerBytes: number;
  durationNs: number;
}

export type TuneReport = ({ status: 'ok' } | Failure) & Pick<Report, 'files' | 'build'> & { tune?: Tune };

export const byTime = (a: TuneResult, b: TuneResult) =>
  (a.medianNs ?? Number.MAX_VALUE) - (b.medianNs ?? Number.MAX_VALUE);

export function checkedText({ reference, tolerances, expected = [], seeded }: CheckedAgainst): string {
  const names = { expect: 'the pad\'s "expect"', untuned: 'the untuned output' };
  const against = typeof reference === 'string' ? names[reference] : `the output of ${configText(reference)}`;
  const sentence = (what: string, isExpected: boolean) => {
    const buffers = Object.entries(tolerances).filter(([name]) => expected.includes(name) === isExpected);
    const texts = buffers.map(([name, tolerance]) => `${name} ${toleranceText(tolerance)}`);
    return texts.length > 0 ? [`Checked against ${what}: ${texts.join('; ')}.`] : [];
  };
  const again = seeded ? [`Checked again with seeded data in ${seeded.join(', ')}, against ${against}.`] : [];
  return [...sentence(names.expect, true), ...sentence(against, false), ...again].join(' ');
}

function resumeText({ resumeProblem }: Pick<Tune, 'resumeProblem'>): string | undefined {
  const texts = {
    'inputs-changed': 'A data file or a header has changed since the earlier tune, so its results were dropped.',
    'older-release': 'An older CLPad saved the earlier tune, so its configurations were checked and timed again.',
  };
  return resumeProblem && texts[resumeProblem];
}

export function progressText({ phase, done, total, secondsLeft }: TuneProgress): string {
  if (phase === 'confirming') return 'measuring the leaders again';
  if (phase === 'checking') return 'checking the winner';
  const seconds = Math.ceil(secondsLeft ?? 0);
  const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${done}${total === undefined ? ' tried' : ` of ${total}`}${secondsLeft === undefined ? '' : `, ${left} left`}`;
}

/** Why a tune that ended has no winner: the commonest failure, by its first example. */
export function whyNoWinner({ results, size }: Pick<Tune, 'results' | 'size'>): Failure {
  const counts = new Map<TuneResult['status'], number>();
  for (const { status } of results) if (status !== 'ok') counts.set(status, (counts.get(status) ?? 0) + 1);
  const [[status] = []] = [...counts].sort((a, b) => b[1] - a[1]);
  const example = results.find((result) => result.status === status);
  if (!example || example.status === 'ok') {
    const message =
      size === 0
        ? 'No configuration meets the conditions. Loosen "tune.where".'
        : 'The search found no configuration that meets the conditions. Loosen "tune.where", split a condition at its &&, or list fewer values.';
    return { status: 'invalid-input', message };
  }
  return {
    status: example.status,
    message: `No configuration gave the right result. With ${configText(example.config)}: ${example.message}`,
  };
}

/** How the winner compares with the pad as it was. */
export function gainText({ best, untuned, speedup }: Pick<Tune, 'best' | 'untuned' | 'speedup'>): string {
  if (!best?.medianNs || !untuned?.medianNs) return '';
  if (best === untuned) return "which is the pad's own";
  return speedup ? `${formatFactor(speedup)} faster than untuned` : 'no faster than untuned';
}

/** Why the winner is not at the top, where it is not. */
export function driftText({ best, results }: Pick<Tune, 'best' | 'results'>): string | undefined {
  if (!best || results.every((result) => byTime(best, result) <= 0)) return undefined;
  return 'Times below the best were taken earlier, while the device ran faster. Only the finalists were timed side by side. Tune again on an idle machine to be sure.';
}

export const findingText = ({ file, line, message }: Finding) =>
  `${file ? `${placeText(file, line)}: ` : ''}${message}`;

const mostNamed = 3;

function rejectedText({
  winnerCheck: { rejected = [] } = {},
}: {
  winnerCheck?: Partial<WinnerCheck>;
}): string | undefined {
  if (rejected.length === 0) return undefined;
  const names = rejected.slice(0, mostNamed).map(configText).join('; ') + (rejected.length > mostNamed ? '; …' : '');
  return `Check found a fault in ${plural(rejected.length, 'faster configuration')} (${names}), so the next one was taken.`;
}

const incompleteText = ({ winnerCheck }: Tune) =>
  winnerCheck?.status === 'incomplete'
    ? `The winner's values are right, but its check for races and stray accesses was incomplete: ${winnerCheck.message} Adopt it and run Check.`
    : undefined;

export const cleanWinnerText = ({ winnerCheck }: Tune) =>
  winnerCheck?.status === 'ok' ? 'Check found no race or stray access in the winner.' : undefined;

/** How a tune that has a winner ends. */
export function winnerOutcome({ winnerCheck, checked }: Tune): Outcome {
  const [finding] = winnerCheck?.findings ?? [];
  if (!finding) return { status: 'ok' };
  const { reference = 'untuned' } = checked ?? {};
  const other = typeof reference === 'string' ? 'the pad as it stands' : `the reference, ${configText(reference)},`;
  const { file, line, column } = finding;
  const message = `The winner has a fault, and ${other} has it too. Mend the kernel, and tune again. ${findingText(finding)}`;
  return { status: 'findings', message, file, line, column };
}

/** What the user should know before trusting the table. */
export const remarksOn = (tune: Tune): string[] =>
  [resumeText(tune), tune.clockNote, driftText(tune), rejectedText(tune), incompleteText(tune)].filter(
    (remark) => remark !== undefined,
  );

export function triedText({ results, size, resumed }: Tune): string {
  const earlier = resumed > 0 ? ` (${formatCount(resumed)} earlier)` : '';
  return `Tried ${formatCount(results.length)} of ${plural(size, 'configuration')}${earlier}`;
}
