import {
  busiestLines,
  confirmedText,
  excessText,
  fewSamplesText,
  figuresOf,
  mainState,
  notableShare,
  shareOf,
  shareText,
  stepText,
} from '../../core/counters/describe';
import type { CountersOutcome, StepCounters } from '../../core/counters/result';
import { wordsForStall } from '../../core/counters/stalls';
import { colour, paragraphs, plain, shortPath, table } from './text';

const shownLines = 8;

function stepCountersText(step: StepCounters): string {
  const { total } = step;
  const figures = figuresOf(step).map(({ label, value, beside = '' }) => [label, value, colour.dim(beside)]);
  const states = total.stalls
    .filter((stall) => shareOf(stall, total) >= notableShare)
    .map((stall) => ({ stall, ...wordsForStall(stall.reason) }));
  const lines = busiestLines(step).slice(0, shownLines);
  const remedy = states[0]?.remedy;
  const few = fewSamplesText(step);
  return paragraphs(
    `${colour.bold(plain(step.kernel))} on the hardware: ${stepText(step)}`,
    table(['Figure', '>Measured', ''], figures),
    table(
      ['>Samples', 'The warp was'],
      states.map(({ stall, state }) => [shareText(stall, total), state]),
    ),
    !few && remedy,
    table(
      ['Line', '>Samples', 'Mostly', 'Global sectors', 'Local passes'],
      lines.map((line) => [
        `${shortPath(line.file)}:${line.line}`,
        shareText(line, total),
        mainState(line),
        excessText(line.sectors, line.idealSectors),
        excessText(line.passes, line.idealPasses),
      ]),
    ),
    few && colour.yellow(few),
  );
}

/** The counters, or one line that says why there are none. */
export function countersText(counters: CountersOutcome & { reportPath?: string }): string {
  if (counters.status !== 'ok') return colour.yellow(`No hardware counters: ${plain(counters.message)}`);
  const { steps, confirmed, reportPath } = counters;
  return paragraphs(
    ...steps.map(stepCountersText),
    colour.dim(plain(confirmedText(confirmed))),
    reportPath && `Saved ${shortPath(reportPath)}, which Nsight Compute opens.`,
  );
}
