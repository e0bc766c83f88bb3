import { formatBytes, formatCount, formatDuration, plural } from '../../core/format';
import type { Fix } from '../../core/outcome';
import type { Profile, StepProfile } from '../../core/profile/result';
import { changesText, keepsOutput, outputText, type RemedyTrial, timeText } from '../../core/profile/trial';
import {
  byPlace,
  meanText,
  onLine,
  rankedLines,
  sampledText,
  shareText,
  sourceText,
  stepText,
  strideText,
  turnsText,
  unitsText,
} from '../../core/profile/words';
import { colour, paragraphs, place, plain, shortPath, table } from './text';

const shown = { lines: 12, accesses: 16 };

export type Trials = ReadonlyMap<Fix, RemedyTrial>;

const wasteText = (share: number) =>
  share < 0.005 ? '' : share < 0.1 ? shareText(share) : colour.yellow(shareText(share));

const restText = (count: number, noun: string, nouns?: string) =>
  count > 0
    ? colour.dim(`\nand ${plural(count, `cheaper ${noun}`, nouns && `cheaper ${nouns}`)}, which --json lists`)
    : '';

function trialText(fix: Fix, trial: RemedyTrial | undefined, profile: Profile): string {
  if (!trial) return `  ${plain(fix.title)}: ${colour.dim('--try measures this.')}`;
  if (trial.status !== 'ok') return `  ${plain(fix.title)}: ${colour.red(plain(trial.message))}`;
  const changes = trial.profile && changesText(profile, trial.profile);
  const output = (keepsOutput(trial) ? colour.green : colour.red)(plain(outputText(trial)));
  return `  ${plain(fix.title)}: ${[timeText(trial), changes].filter(Boolean).join('; ')}. ${output}`;
}

function stepProfileText(step: StepProfile, profile: Profile, trials: Trials): string {
  const { kernel, durationNs, bytes, flops, accesses, lines, loops, advice, hints } = step;
  const where = ({ file, line }: { file: string; line: number }) => `${shortPath(file)}:${line}`;
  const costly = accesses.toSorted((a, b) => b.wasteShare - a.wasteShare || b.units - a.units).slice(0, shown.accesses);
  const listed = accesses.filter((access) => costly.includes(access));
  const facts = [
    stepText(step),
    durationNs !== undefined && formatDuration(durationNs),
    `${formatBytes(bytes)} of global memory`,
    flops > 0 && plural(flops, 'floating-point operation'),
  ];
  return paragraphs(
    `${colour.bold(plain(kernel))}  ${facts.filter(Boolean).join(', ')}` +
      (step.sampled ? colour.yellow(`\n${sampledText(step)} --full counts all.`) : ''),
    table(
      ['Line', '>Runs', '>Lanes active', '>Cost', '>Wasted', 'Loop'],
      rankedLines(step)
        .slice(0, shown.lines)
        .sort(byPlace)
        .map((line) => [
          where(line),
          formatCount(line.executions),
          shareText(line.activeShare),
          shareText(line.costShare),
          wasteText(line.wasteShare),
          onLine(loops, line).map(turnsText).join('; '),
        ]),
    ) + restText(lines.length - shown.lines, 'line'),
    table(
      ['Line', 'Access', '', '>Count', '>Stride', '>A warp takes', '>Least', 'Compiler'],
      listed.map((access) => [
        where(access),
        plain(access.text),
        `${access.space} ${access.operation}`,
        formatCount(access.lanes),
        strideText(access),
        unitsText(access.space, access.units / access.requests),
        meanText(access.ideal / access.requests),
        access.compiled ?? '',
      ]),
    ) + restText(accesses.length - listed.length, 'access', 'accesses'),
    [...advice, ...hints]
      .flatMap(({ kind, message, fixes, ...position }) => [
        `${place(position)}${colour.cyan(`${kind}:`)} ${plain(message)}`,
        ...fixes.map((fix) => trialText(fix, trials.get(fix), profile)),
      ])
      .join('\n') || colour.green('No line wastes enough to be worth changing.'),
  );
}

export const profileText = (profile: Profile, trials: Trials) =>
  paragraphs(...profile.steps.map((step) => stepProfileText(step, profile, trials)), colour.dim(sourceText(profile)));
