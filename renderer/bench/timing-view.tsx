import { Timer } from 'lucide-react';
import { useState } from 'react';
import { formatCount, formatDuration, formatRate, plural } from '../../core/format';
import type { Bench, BenchStep } from '../../core/measure/report';
import { type Amount, perSecond } from '../../core/measure/roofline';
import { formatPercent, spreadOf, uncertaintyOf } from '../../core/measure/statistics';
import type { Note } from '../../core/run/report';
import { runCommand, useTask } from '../api';
import { Button, Figure, Notice, Select, Stale } from '../ui';
import { useCanMeasure } from './can-measure';
import { RooflineChart } from './roofline-chart';
import { failureIn, timing } from './store';
import { Unmeasured } from './unmeasured';

export function TimingControls() {
  const isReady = useCanMeasure();
  return (
    <Button icon={Timer} disabled={!isReady} onClick={() => runCommand('run.bench')}>
      Time it
    </Button>
  );
}

function Rate({ label, work, step, unit }: { label: string; work?: Amount; step: BenchStep; unit: 'B' | 'FLOP' }) {
  const rate = perSecond(work, step.medianNs);
  const key = unit === 'B' ? 'bytes' : 'flops';
  const source = work?.counted ? 'counted' : work?.estimated ? 'guessed' : 'calculated';
  const title = {
    counted:
      unit === 'B' ? 'What a launch reads or writes again counts once' : 'The operations in the source, as they ran',
    guessed: `The work could not be counted. Give the step "${key}" for an exact rate`,
    calculated: `From the step's "${key}"`,
  }[source];
  if (!rate) return null;
  return (
    <Figure
      label={label}
      value={`${work?.estimated ? '~' : ''}${formatRate(rate, unit)}`}
      source={source}
      tone={work?.estimated ? 'guess' : undefined}
      title={title}
    />
  );
}

function DistributionPlot({ step }: { step: BenchStep }) {
  const { distribution, medianNs, samples } = step;
  const { lowNs, highNs, counts, beyond } = distribution;
  const most = Math.max(...counts);
  const nsAt = (bin: number) => formatDuration(lowNs + ((highNs - lowNs) * bin) / counts.length);
  return (
    <div
      className="bench-distribution"
      role="img"
      aria-label={`${plural(samples, 'sample')}, from ${nsAt(0)} to ${nsAt(counts.length)}`}
    >
      <div className="bench-bars">
        {counts.map((count, bin) => (
          <span
            key={bin}
            title={`${plural(count, 'sample')} from ${nsAt(bin)}`}
            style={{ height: count && `max(2px, ${(100 * count) / most}%)` }}
          />
        ))}
        <i title="The median" style={{ left: `${(100 * (medianNs - lowNs)) / (highNs - lowNs)}%` }} />
      </div>
      <div className="bench-bar-ends muted">
        <span>{nsAt(0)}</span>
        <span>
          {plural(samples, 'sample')}, spread {formatPercent(spreadOf(step))}
          {beyond > 0 && `, ${formatCount(beyond)} off the scale`}
        </span>
        <span>{nsAt(counts.length)}</span>
      </div>
    </div>
  );
}

function Steps({
  bench: { steps, total, coldCache },
  problem,
  notes,
}: {
  bench: Bench;
  problem?: string;
  notes: Note[];
}) {
  const [chosen, setChosen] = useState('0');
  const step = steps[Number(chosen)] ?? steps[0];
  if (!step) return null;
  const choices = steps.map(({ kernel, launches, medianNs }, index) => ({
    value: String(index),
    label: `${steps.length > 1 ? `${index + 1}. ` : ''}${kernel}${launches > 1 ? ` × ${formatCount(launches)}` : ''}: ${formatDuration(medianNs)}`,
  }));
  return (
    <div className="bench-columns">
      <div className="bench-summary" role="group" aria-label="Timing" tabIndex={0}>
        {problem && <Notice tone="danger">{problem}</Notice>}
        {(steps.length > 1 || step.launches > 1) && (
          <div className="row">
            <Select label="Step" value={chosen} options={choices} onChange={setChosen} />
            <span className="muted">A whole run: {formatDuration(total.medianNs)}</span>
          </div>
        )}
        <div className="bench-figures">
          <Figure
            label={`Median, ${coldCache ? 'cold' : 'warm'} cache`}
            value={formatDuration(step.medianNs)}
            unit={`± ${formatPercent(uncertaintyOf(step))}`}
            source="measured"
            title="From device events. The margin has 95% confidence."
          />
          <Rate label="Bandwidth" work={step.bytes} step={step} unit="B" />
          <Rate label="Arithmetic" work={step.flops} step={step} unit="FLOP" />
        </div>
        <DistributionPlot step={step} />
        {notes.map(({ message }) => (
          <Notice key={message} tone="warning">
            {message}
          </Notice>
        ))}
      </div>
      <RooflineChart step={step} />
    </div>
  );
}

export function TimingView() {
  const { result: report, isStale: stale, isRunning: isTiming } = useTask(timing);
  const { bench, run } = report ?? {};
  if (!bench) {
    return (
      <Unmeasured
        icon={Timer}
        titles={{ notYet: 'Not timed yet', failed: 'It could not be timed' }}
        working={isTiming ? 'Timing until the median is steady…' : undefined}
        failure={failureIn(report)}
      >
        Bench repeats the run until its median is steady, and shows how near it comes to the device's peaks.
      </Unmeasured>
    );
  }
  return (
    <Stale stale={stale || isTiming}>
      <Steps
        bench={bench}
        problem={failureIn(report)?.message}
        notes={run?.notes.filter(({ kind }) => ['unstable-result', 'clock', 'work-removed'].includes(kind)) ?? []}
      />
    </Stale>
  );
}
