import { ChartGantt, Download } from 'lucide-react';
import { useMemo, useRef } from 'react';
import { create } from 'zustand';
import { lastEndNs, openingNs } from '../../core/data/trace';
import { fitSpan, type Span, zoomSpan } from '../../core/data/view/span';
import { formatDuration, plural } from '../../core/format';
import type { RunResult } from '../../core/run/report';
import { NoResult, NoRun, runCommand, RunStale, useSession } from '../api';
import { Button } from '../ui';
import { Navigable, type Navigation, ZoomButtons } from '../ui/navigable';
import { useSize } from '../ui/use-size';
import { IconButton, PanelBar, Segmented } from '../ui';
import { exportTrace } from './export-trace';
import './timeline.css';
import { TimesTable } from './times-table';
import { margins, Waterfall } from './waterfall';

const shortestNs = 100;

const forms = [
  { value: 'chart', label: 'Chart' },
  { value: 'table', label: 'Table' },
] as const;

/** Times differ from run to run, so a zoom belongs to one. */
const useTimeline = create<{ form: 'chart' | 'table'; zoom?: { runId: string; span: Span } }>(() => ({
  form: 'chart',
}));

function Timeline({ run: { runId, events, kernelNs } }: { run: RunResult }) {
  const { form, zoom } = useTimeline();
  const frame = useRef<HTMLDivElement>(null);
  const barsPx = Math.max((useSize(frame)?.width ?? 0) - margins.leftPx - margins.rightPx, 40);
  const totalNs = useMemo(() => Math.max(lastEndNs(events), shortestNs), [events]);
  const opening = useMemo(() => ({ start: 0, length: Math.max(openingNs(events), shortestNs) }), [events]);
  const span = fitSpan(zoom?.runId === runId ? zoom.span : opening, totalNs);
  const show = (next: Span) => useTimeline.setState({ zoom: { runId, span: next } });
  const navigation: Navigation = {
    zoom: (factor, point) =>
      show(zoomSpan(span, factor, point ? (point.x - margins.leftPx) / barsPx : 0.5, shortestNs, totalNs)),
    pan: (right) => show({ ...span, start: span.start + (right / barsPx) * span.length }),
    fit: () => show({ start: 0, length: totalNs }),
  };

  return (
    <>
      <PanelBar>
        <Segmented
          label="Form"
          value={form}
          options={forms}
          onChange={(chosen) => useTimeline.setState({ form: chosen })}
        />
        <span
          className="muted truncate grow"
          title="Measured by the device’s clock. Only timed kernels count as kernels."
        >
          {plural(events.length, 'command')} in {formatDuration(totalNs)}; kernels ran {formatDuration(kernelNs)}
        </span>
        {form === 'chart' && (
          <>
            {['queued', 'submitted', 'running'].map((phase) => (
              <span key={phase} className={`phase-key muted ${phase}`}>
                {phase}
              </span>
            ))}
            <ZoomButtons navigation={navigation} />
          </>
        )}
        <IconButton icon={Download} label="Export trace" onClick={() => void exportTrace()} />
      </PanelBar>
      <Navigable ref={frame} label="Commands over time" navigation={navigation} scrolls>
        {form === 'chart' ? <Waterfall events={events} span={span} barsPx={barsPx} /> : <TimesTable events={events} />}
      </Navigable>
    </>
  );
}

export default function TimelinePanel() {
  const run = useSession((session) => session.lastRun?.run);
  const isOfCheck = useSession(({ lastRun }) => lastRun !== undefined && 'check' in lastRun.report);
  if (isOfCheck && !run?.events.length) {
    return (
      <NoResult
        icon={ChartGantt}
        title="A check has no times"
        action={<Button onClick={() => runCommand('run.run')}>Run</Button>}
      >
        Watching every work-item slows a kernel down. An ordinary run is timed.
      </NoResult>
    );
  }
  if (!run?.events.length) {
    return (
      <NoRun icon={ChartGantt} title="No commands yet">
        A run shows here when each transfer and kernel was queued, submitted, running and done.
      </NoRun>
    );
  }
  return (
    <RunStale>
      <Timeline run={run} />
    </RunStale>
  );
}
