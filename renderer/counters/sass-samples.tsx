import { useCallback, useMemo } from 'react';
import { mainState, shareOf, shareText } from '../../core/counters/describe';
import { placeSamples } from '../../core/counters/sass-rows';
import { plural } from '../../core/format';
import { wholeLine } from '../assembly/decorations';
import type { Shown } from '../assembly/shown';
import { useIsBehind, useIsOffline } from '../assembly/store';
import { sampleMark } from './sample-mark';
import { useCurrentStep } from './store';

const leastMarkedShare = 0.005;

/** The samples of the launch that was measured, at the rows of a listing of the driver's SASS. */
export function useSassSamples({ question, answer }: Shown) {
  const measured = useCurrentStep(question.kernel);
  const [isOffline, isBehind] = [useIsOffline(), useIsBehind()];
  const step = question.language === 'sass' && !isOffline && !isBehind ? measured : undefined;
  const samples = useMemo(() => {
    const placed = step && placeSamples(answer.text, step);
    return placed && { ...placed, step };
  }, [answer.text, step]);
  const marksAt = useCallback(
    (row: number) => {
      const instruction = samples?.byRow.get(row);
      if (!samples || !instruction || shareOf(instruction, samples.step.total) < leastMarkedShare) return [];
      // In a narrow panel the end of a line is out of sight.
      const tenths = Math.ceil(10 * shareOf(instruction, samples.step.total));
      const bar = wholeLine(row + 1, { className: `sample-bar tenths-${tenths}` });
      return [bar, sampleMark(row + 1, instruction, samples.step.total)];
    },
    [samples],
  );
  return { samples, marksAt };
}

interface SummaryProps {
  samples: ReturnType<typeof useSassSamples>['samples'];
  onGoTo: (row: number) => void;
}

export function SampleSummary({ samples, onGoTo }: SummaryProps) {
  const [busiest] = [...(samples?.byRow ?? [])].sort(([, a], [, b]) => b.samples - a.samples);
  if (!samples || !busiest?.[1].samples) return null;
  const [row, instruction] = busiest;
  const { total } = samples.step;
  const unplaced = { samples: samples.unplaced };
  return (
    <p className="sample-summary">
      <button type="button" title="Go to the instruction with most samples" onClick={() => onGoTo(row)}>
        <span className="muted">Of {plural(total.samples, 'sample')},</span> {shareText(instruction, total)} at one
        instruction, {mainState(instruction)}
      </button>
      {shareOf(unplaced, total) >= leastMarkedShare && (
        <span className="muted"> ({shareText(unplaced, total)} fell on instructions that differ from these)</span>
      )}
    </p>
  );
}
