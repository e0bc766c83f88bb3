import { Download, Grid3x3 } from 'lucide-react';
import { NoRun, RunStale, useSession } from '../api';
import { Empty, IconButton, PanelBar, Select } from '../ui';
import { exportShown } from './actions';
import { BufferList } from './buffer-list';
import { Figures } from './figures';
import { useSummary } from './reads';
import { contents, contentsOf, type Shown, shownBuffer, useBufferViews } from './store';
import { ChosenViewer, LanePicker, ViewerPicker } from './viewers';

function BufferView({ shown }: { shown: Shown }) {
  const { result, state, update } = shown;
  const summarised = useSummary(shown);
  return (
    <>
      <div className="fill">
        <PanelBar>
          <ViewerPicker shown={shown} />
          <Select
            label="Contents"
            title="The buffer after the run or before it, or a difference"
            value={state.contents}
            options={contentsOf(result).map((value) => ({ value, label: contents[value].label }))}
            onChange={(chosen) => update({ contents: chosen })}
          />
          <LanePicker shown={shown} />
          <span className="grow" />
          <IconButton icon={Download} label="Export buffer" onClick={() => void exportShown()} />
        </PanelBar>
        <ChosenViewer shown={shown} summarised={summarised} />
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
