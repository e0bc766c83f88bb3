import { Check } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { formatDuration } from '../../core/format';
import type { Report } from '../../core/run/report';
import type { TuneResult, TuneSetup } from '../../core/tune/report';
import { Space } from '../../core/tune/space';
import { plotByName } from '../../core/tune/view';
import { workbench } from '../api';
import { PlainListing } from '../assembly/plain-listing';
import { Working } from '../assembly/working';
import { Button, Empty, Notice, Segmented, Select } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { logAxis, logScale } from '../ui/log-scale';
import { adopt, useTuning } from './store';

const mostLabels = 10;

function Plot({ name }: { name: string }) {
  const { results, selected } = useTuning();
  const { labels, series } = useMemo(() => plotByName(results, name, selected), [results, name, selected]);
  const labelsKey = labels.join('\n');
  const options = useMemo((): ChartOptions => {
    const names = labelsKey.split('\n');
    const columns = [...names.keys()].filter((column) => column % Math.ceil(names.length / mostLabels) === 0);
    return {
      padding: [6, 8, 0, 0],
      cursor: { show: false },
      scales: { x: { range: [-0.5, names.length - 0.5] }, y: logScale },
      axes: [
        { size: 20, splits: columns, values: columns.map((column) => names[column] ?? '') },
        { ...logAxis('y', formatDuration), size: 56 },
      ],
      series: [
        {},
        { stroke: '--series-1', paths: () => null, points: { show: true, size: 5, width: 2.5 } },
        { stroke: '--series-2', spanGaps: true, points: { show: false } },
        { stroke: '--series-3', paths: () => null, points: { show: true, size: 10, width: 2.5 } },
      ],
    };
  }, [labelsKey]);
  if (labels.length === 0) return <Empty title="No times to plot">Choose a row to see why it has none.</Empty>;
  return (
    <Chart label={`Times by ${name}, with a line through the best for each value`} options={options} data={series} />
  );
}

/** The tuner keeps no PTX, which for a large space would be gigabytes. One more build gives it. */
function Ptx({ setup, result }: { setup: TuneSetup; result: TuneResult }) {
  const { job } = useTuning();
  const [built, setBuilt] = useState<{ result: TuneResult; report: Report }>();
  useEffect(() => {
    if (!job) return undefined;
    let isWanted = true;
    const configured = new Space(setup.source).apply({ ...job, unsaved: setup.texts }, result.config);
    void workbench.buildAside({ job: configured }).then((report) => isWanted && setBuilt({ result, report }));
    return () => void (isWanted = false);
  }, [job, setup, result]);

  if (built?.result !== result) return <Working title="Building…" />;
  const { report } = built;
  const ptx = report.build?.nvidia?.ptx;
  if (ptx) return <PlainListing label="The configuration's PTX" code={ptx} />;
  return <Empty title="There is no PTX">{report.status !== 'ok' && report.message}</Empty>;
}

export function Detail({ setup }: { setup: TuneSetup }) {
  const { selected, isRunning } = useTuning();
  const names = Object.keys(setup.source.space);
  const [chosenName, setName] = useState('');
  const [view, setView] = useState<'Plot' | 'PTX'>('Plot');
  // The name with the most values makes the most telling plot.
  const [widest] = Object.entries(setup.source.space).sort(([, a], [, b]) => b.length - a.length);
  const name = names.includes(chosenName) ? chosenName : (widest?.[0] ?? '');
  // A build would disturb the tune, and its Stop.
  const offersPtx = selected?.resources !== undefined && !isRunning;
  const showsPtx = offersPtx && view === 'PTX';
  return (
    <div className="tuning-detail fill">
      <div className="row">
        {offersPtx && <Segmented label="Show" value={view} options={['Plot', 'PTX']} onChange={setView} />}
        {!showsPtx && (
          <Select
            label="Plot by"
            value={name}
            options={names.map((value) => ({ value, label: `${offersPtx ? 'by' : 'Time by'} ${value}` }))}
            onChange={setName}
          />
        )}
        <span className="grow" />
        <Button
          icon={Check}
          disabled={selected?.status !== 'ok'}
          title="Writes the selected configuration into the pad"
          onClick={() => selected && void adopt(selected)}
        >
          Adopt
        </Button>
      </div>
      {showsPtx ? (
        <Ptx setup={setup} result={selected} />
      ) : selected?.message ? (
        <div className="scroll" role="group" aria-label="Why it failed" tabIndex={0}>
          <Notice tone="danger">{selected.message}</Notice>
        </div>
      ) : (
        <Plot name={name} />
      )}
    </div>
  );
}
