import { ChartSpline } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { formatCount, formatDuration } from '../../core/format';
import type { SweepPoint } from '../../core/measure/report';
import { timingNotesOf } from '../../core/measure/rate-limits';
import { rateText } from '../../core/measure/roofline';
import { formatPercent, uncertaintyOf } from '../../core/measure/statistics';
import { sweepableIn, usualSweep } from '../../core/measure/sweep';
import { failureTitles } from '../../core/session/status';
import { resultOf, showPanel, useSession, useTask } from '../api';
import { Badge, Button, type Column, Empty, Notice, Select, Stale, Table, TextField } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { logAxis, logScale } from '../ui/log-scale';
import { useCanMeasure } from './can-measure';
import { runSweep, sweeping, useBench } from './store';
import { Unmeasured } from './unmeasured';

/** The command leads straight to the values, once the panel has them. */
function useValuesFocus() {
  const controls = useRef<HTMLFormElement>(null);
  const isWanted = useBench((state) => state.wantsSweepValues);
  useEffect(() => {
    if (!isWanted) return;
    useBench.setState({ wantsSweepValues: false });
    const values = controls.current?.querySelector('input');
    if (!values) return showPanel('bench', { focus: true });
    values.focus();
    values.select();
  }, [isWanted]);
  return controls;
}

export function SweepControls() {
  const controls = useValuesFocus();
  const form = useSession((session) => session.form);
  const canMeasure = useCanMeasure();
  const choices = useMemo(() => (form ? sweepableIn(form) : new Map<string, number>()), [form]);
  const [chosen, setChosen] = useState(resultOf(useSession.getState(), sweeping)?.name ?? '');
  const [typed, setTyped] = useState<string>();
  const name = choices.has(chosen) ? chosen : [...choices].sort((a, b) => b[1] - a[1])[0]?.[0];
  if (name === undefined)
    return (
      <span className="muted">
        {form ? 'The launch has no var or scalar argument to sweep.' : 'A sweep needs a kernel that builds.'}
      </span>
    );
  const text = typed ?? usualSweep(choices.get(name) ?? 1);
  const choose = (other: string) => {
    setChosen(other);
    setTyped(undefined);
  };
  return (
    <form
      ref={controls}
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        void runSweep(name, text);
      }}
    >
      <Select label="What to sweep" value={name} options={[...choices.keys()]} onChange={choose} />
      <TextField
        label="Values"
        title="1,2,5 lists values; 64..4096 doubles; 100..500:100 adds a step"
        mono
        value={text}
        onChange={setTyped}
      />
      <Button type="submit" icon={ChartSpline} disabled={!canMeasure}>
        Sweep
      </Button>
    </form>
  );
}

const numberText = (value: number) => (Number.isInteger(value) ? formatCount(value) : String(value));

function SweepChart({ name, points }: { name: string; points: SweepPoint[] }) {
  const timed = useMemo(
    () => points.filter(({ bench }) => bench?.total.medianNs).sort((a, b) => a.value - b.value),
    [points],
  );
  const [first = 0, last = 0] = [timed[0]?.value, timed.at(-1)?.value];
  const isWide = first > 0 && last >= 8 * first;
  const options = useMemo(
    (): ChartOptions => ({
      padding: [8, 32, 0, 0],
      cursor: { show: false },
      scales: { x: isWide ? logScale : {}, y: logScale },
      axes: [isWide ? logAxis('x', numberText) : { space: 80 }, { ...logAxis('y', formatDuration), size: 60 }],
      series: [{}, { points: { show: true } }],
    }),
    [isWide],
  );
  const data = useMemo(
    (): [number[], number[]] => [timed.map(({ value }) => value), timed.map(({ bench }) => bench?.total.medianNs ?? 0)],
    [timed],
  );
  if (timed.length < 2) return <Empty title="The plot needs two timed values" />;
  return (
    <>
      <p className="muted bench-caption">Median time by {name}</p>
      <Chart label={`Time against ${name}`} options={options} data={data} />
    </>
  );
}

/** Rates are those of the step that takes longest. */
const slowestStep = ({ bench }: SweepPoint) => bench?.steps.toSorted((a, b) => b.medianNs - a.medianNs)[0];

const rateColumn = (title: string, key: 'bytes' | 'flops'): Column<SweepPoint> => ({
  title,
  align: 'right',
  cell: (point) =>
    rateText(slowestStep(point)?.[key], slowestStep(point)?.medianNs ?? 0, key === 'bytes' ? 'B' : 'FLOP'),
});

const columnsFor = (name: string, points: SweepPoint[]): Column<SweepPoint>[] => [
  { title: name, align: 'right', cell: ({ value }) => numberText(value) },
  {
    title: 'Median',
    align: 'right',
    cell: (point) => (
      <>
        {point.status !== 'ok' && (
          <Badge tone="danger" title={point.message}>
            {failureTitles[point.status]}
          </Badge>
        )}{' '}
        {point.bench && formatDuration(point.bench.total.medianNs)}
      </>
    ),
  },
  { title: '±', align: 'right', cell: ({ bench }) => bench && formatPercent(uncertaintyOf(bench.total)) },
  ...[rateColumn('Bandwidth', 'bytes'), rateColumn('Arithmetic', 'flops')].filter(({ cell }) => points.some(cell)),
];

export function SweepView() {
  const { result: sweep, isStale: stale, isRunning: isSweeping } = useTask(sweeping);
  if (!sweep?.points.length) {
    return (
      <Unmeasured
        icon={ChartSpline}
        titles={{ notYet: 'No sweep yet', failed: 'It could not be swept' }}
        working={isSweeping ? 'Timing the first value…' : undefined}
        failure={sweep?.failure}
      >
        Choose a var and its values, to plot time against size.
      </Unmeasured>
    );
  }
  return (
    <Stale stale={stale}>
      <div className="bench-columns">
        <div className="scroll" role="group" aria-label="Sweep results" tabIndex={0}>
          <Table label="Sweep" columns={columnsFor(sweep.name, sweep.points)} rows={sweep.points} />
          {sweep.failure && sweep.failure.status !== 'cancelled' && (
            <div className="padded">
              <Notice tone="danger">{sweep.failure.message}</Notice>
            </div>
          )}
          {timingNotesOf(sweep.points.map(({ bench }) => bench)).map((note) => (
            <div key={note} className="padded">
              <Notice tone="warning">{note}</Notice>
            </div>
          ))}
        </div>
        <div className="bench-chart">
          <SweepChart name={sweep.name} points={sweep.points} />
        </div>
      </div>
    </Stale>
  );
}
