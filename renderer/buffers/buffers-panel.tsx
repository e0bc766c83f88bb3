import { Download, Grid3x3 } from 'lucide-react';
import type { Viewer } from '../../core/data/view/defaults';
import { lanesOf } from '../../core/types/cl-type';
import { NoRun, RunStale, useSession } from '../api';
import { type Choice, Empty, IconButton, PanelBar, Segmented, Select } from '../ui';
import { exportShown } from './actions';
import { BufferList } from './buffer-list';
import './buffers.css';
import { Figures } from './figures';
import { HistogramViewer } from './histogram-viewer';
import { ImageViewer } from './image-viewer';
import { PlotViewer } from './plot-viewer';
import { useSummary } from './reads';
import { contents, contentsOf, type Shown, shownBuffer, useBufferViews } from './store';
import { TableViewer } from './table-viewer';

const viewers = { table: TableViewer, plot: PlotViewer, image: ImageViewer, histogram: HistogramViewer };

const viewerChoices: Choice<Viewer>[] = [
  { value: 'table', label: 'Table' },
  { value: 'plot', label: 'Plot' },
  { value: 'image', label: 'Image' },
  { value: 'histogram', label: 'Histogram' },
];

function BufferView({ shown }: { shown: Shown }) {
  const { result, state, update } = shown;
  const summarised = useSummary(shown);
  const lanes = lanesOf(result.layout);
  const Chosen = viewers[state.viewer];
  return (
    <>
      <div className="fill">
        <PanelBar>
          <Segmented
            label="Viewer"
            value={state.viewer}
            options={viewerChoices}
            onChange={(viewer) => update({ viewer })}
          />
          <Select
            label="Contents"
            title="The buffer after the run or before it, or a difference"
            value={state.contents}
            options={contentsOf(result).map((value) => ({ value, label: contents[value].label }))}
            onChange={(chosen) => update({ contents: chosen })}
          />
          {lanes.length > 1 && (
            <Select
              label="Lane"
              value={String(state.lane ?? 'all')}
              options={[
                { value: 'all', label: 'All lanes' },
                ...lanes.map(({ name }, lane) => ({ value: String(lane), label: name })),
              ]}
              onChange={(lane) => update({ lane: lane === 'all' ? undefined : Number(lane) })}
            />
          )}
          <span className="grow" />
          <IconButton icon={Download} label="Export buffer" onClick={() => void exportShown()} />
        </PanelBar>
        <Chosen shown={shown} summarised={summarised} />
      </div>
      <Figures shown={shown} summary={summarised.last?.summary} />
    </>
  );
}

export default function BuffersPanel() {
  const lastRun = useSession((session) => session.lastRun);
  const shown = shownBuffer({ lastRun }, useBufferViews());
  if (!lastRun) {
    return (
      <NoRun icon={Grid3x3} title="No results yet">
        What the kernel computes appears here.
      </NoRun>
    );
  }
  if (!shown) {
    return (
      <Empty icon={Grid3x3} title="This launch has no buffers">
        Give the kernel a global pointer to write to. What it prints is in Output.
      </Empty>
    );
  }
  return (
    <RunStale>
      <div className="buffers" data-run={lastRun.run.runId}>
        <BufferList buffers={lastRun.run.buffers} chosen={shown.numbers.buffer} />
        <BufferView key={shown.key} shown={shown} />
      </div>
    </RunStale>
  );
}
