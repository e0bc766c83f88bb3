// The viewers and their pickers, for a run's buffer or a watch over a whole launch.
import type { Viewer } from '../../core/data/view/defaults';
import { lanesOf } from '../../core/types/cl-type';
import { type Choice, Segmented, Select } from '../ui';
import './buffers.css';
import { HistogramViewer } from './histogram-viewer';
import { ImageViewer } from './image-viewer';
import { PlotViewer } from './plot-viewer';
import type { Shown } from './store';
import { TableViewer } from './table-viewer';
import type { ViewerProps } from './viewer-frame';

const viewers = { table: TableViewer, plot: PlotViewer, image: ImageViewer, histogram: HistogramViewer };

const viewerChoices: Choice<Viewer>[] = [
  { value: 'table', label: 'Table' },
  { value: 'plot', label: 'Plot' },
  { value: 'image', label: 'Image' },
  { value: 'histogram', label: 'Histogram' },
];

export function ChosenViewer(props: ViewerProps) {
  const Chosen = viewers[props.shown.state.viewer];
  return <Chosen {...props} />;
}

export const ViewerPicker = ({ shown: { state, update } }: { shown: Shown }) => (
  <Segmented label="Viewer" value={state.viewer} options={viewerChoices} onChange={(viewer) => update({ viewer })} />
);

export function LanePicker({ shown: { result, state, update } }: { shown: Shown }) {
  const lanes = lanesOf(result.layout);
  if (lanes.length < 2) return null;
  return (
    <Select
      label="Lane"
      value={String(state.lane ?? 'all')}
      options={[
        { value: 'all', label: 'All lanes' },
        ...lanes.map(({ name }, lane) => ({ value: String(lane), label: name })),
      ]}
      onChange={(lane) => update({ lane: lane === 'all' ? undefined : Number(lane) })}
    />
  );
}
