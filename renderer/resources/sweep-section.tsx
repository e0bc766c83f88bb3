import { memo, useEffect, useMemo, useRef } from 'react';
import type UPlot from 'uplot';
import { formatBytes, formatDuration } from '../../core/format';
import { wholePercent } from '../../core/nvidia/occupancy';
import { fastestPoint, spillBytes, type RegisterPoint } from '../../core/nvidia/sweep';
import type { KernelInfo } from '../../core/types/signature';
import { isOccupied, usePad, useSession, useTask } from '../api';
import { type Compilation, useForm } from '../assembly/store';
import { Button, classes, type Column, Section, Table } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { setNvidiaSetting } from './compiler-settings';
import { percentAxis } from './occupancy-chart';
import { sweep, sweepingCaps, sweptCode } from './sweep-store';

const fromZero: UPlot.Scale = { range: (_, __, most) => [0, (most || 1) * 1.05] };

const chartOptions = (timed: boolean): ChartOptions => ({
  padding: [8, timed ? 0 : 8, 0, 0],
  cursor: { show: false },
  scales: { x: { distr: 2 }, time: fromZero, spills: fromZero, y: { range: [0, 105] } },
  axes: [
    { size: 20, space: 20 },
    {
      scale: timed ? 'time' : 'spills',
      size: 54,
      values: (_, splits) => splits.map(timed ? formatDuration : formatBytes),
    },
    { ...percentAxis, scale: 'y', side: 1, grid: { show: false } },
  ],
  series: [
    {},
    { scale: 'time', stroke: '--series-1', width: 2, points: { show: true } },
    { scale: 'spills', stroke: '--danger', dash: [2, 3], points: { show: true } },
    { scale: 'y', stroke: '--series-2', dash: [6, 3], points: { show: true } },
  ],
});

const adopt = ({ cap }: RegisterPoint) => cap !== undefined && setNvidiaSetting('maxRegisters', String(cap));

const SweepResults = memo(function SweepResults({ points, timed }: { points: RegisterPoint[]; timed: boolean }) {
  const padCap = usePad(({ pad }) => pad?.nvidia?.maxRegisters);
  const rows = useMemo(
    () =>
      points.map((point) => ({
        ...point,
        spills: point.resources && spillBytes(point.resources),
        percent: point.occupancyPercent,
        durationNs: point.timing?.medianNs,
      })),
    [points],
  );
  const options = useMemo(() => chartOptions(timed), [timed]);
  const data = useMemo((): UPlot.AlignedData => {
    const capped = rows.filter(({ cap }) => cap !== undefined);
    return [
      capped.map(({ cap = 0 }) => cap),
      ...(['durationNs', 'spills', 'percent'] as const).map((key) => capped.map((row) => row[key] ?? null)),
    ];
  }, [rows]);
  const best = fastestPoint(points);

  const columns: Column<(typeof rows)[number]>[] = [
    { title: 'Cap', cell: ({ cap }) => cap ?? 'start' },
    { title: 'Regs', align: 'right', cell: ({ resources }) => resources?.registers },
    { title: 'Spills', align: 'right', cell: ({ spills }) => (spills ? formatBytes(spills) : '–') },
    { title: 'Occ.', align: 'right', cell: ({ percent }) => percent !== undefined && wholePercent(percent) },
    {
      title: 'Time',
      align: 'right',
      cell: (row, index) =>
        row.status !== 'ok' ? (
          <span className="toned tone-danger" title={row.message}>
            failed
          </span>
        ) : (
          <span className={points[index] === best ? 'toned tone-success' : undefined}>
            {formatDuration(row.durationNs ?? 0)}
          </span>
        ),
    },
  ];
  return (
    <div className={classes('stack sweep', timed && 'is-timed')}>
      <Chart label="Time, spills and occupancy by register cap" options={options} data={data} height={120} />
      <p className="row source-note sweep-legend">
        {timed && <span className="is-time">measured time</span>}
        <span className="is-spills">spills</span>
        <span className="is-occupancy">occupancy</span>
      </p>
      <Table
        label="Register sweep"
        columns={timed ? columns : columns.slice(0, -1)}
        rows={rows}
        onSelect={adopt}
        isSelected={({ cap }) => cap !== undefined && cap === padCap}
      />
      {best?.cap !== undefined && best.cap !== padCap ? (
        <Button variant="primary" onClick={() => adopt(best)}>
          Adopt a cap of {best.cap}
        </Button>
      ) : (
        <p className="muted">
          {!timed
            ? 'Choose a row to use its cap. Times need an NVIDIA GPU.'
            : best?.cap
              ? 'The pad has the fastest cap.'
              : 'No cap is clearly faster than the starting one.'}
        </p>
      )}
    </div>
  );
});

export function SweepSection({ compilation, kernel }: { compilation: Compilation; kernel: KernelInfo }) {
  const form = useForm(compilation);
  const { result, isRunning } = useTask(sweepingCaps);
  const { code, points = [] } = result ?? {};
  const isBusy = useSession(isOccupied);
  const isCurrent = useMemo(
    () => code !== undefined && code === sweptCode(compilation, kernel, form),
    [code, compilation, kernel, form],
  );
  const timed = compilation.compiler === 'driver';
  const section = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isRunning || points.length > 0) section.current?.scrollIntoView({ block: 'nearest' });
  }, [isRunning, points.length]);
  const start = (
    <Button disabled={isBusy} onClick={() => void sweep()}>
      Sweep
    </Button>
  );
  return (
    <Section title="Register sweep" actions={start}>
      <div ref={section}>
        {isCurrent && points.length > 1 ? (
          <SweepResults points={points} timed={timed} />
        ) : (
          <p className="muted">
            {timed ? 'Builds and times' : 'Builds'} the kernel at every cap that changes occupancy.
          </p>
        )}
      </div>
    </Section>
  );
}
