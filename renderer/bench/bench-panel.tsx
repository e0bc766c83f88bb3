import { Checkbox, PanelBar, Segmented } from '../ui';
import './bench.css';
import { DevicesControls, DevicesView } from './devices-view';
import { useBench, useBenchSettings } from './store';
import { SweepControls, SweepView } from './sweep-view';
import { TimingControls, TimingView } from './timing-view';

const views = {
  timing: { label: 'Timing', Controls: TimingControls, View: TimingView },
  sweep: { label: 'Sweep', Controls: SweepControls, View: SweepView },
  devices: { label: 'Compare devices', Controls: DevicesControls, View: DevicesView },
};

const choices = (['timing', 'sweep', 'devices'] as const).map((value) => ({ value, label: views[value].label }));

export default function BenchPanel() {
  const view = useBench((state) => state.view);
  const coldCache = useBenchSettings((settings) => settings.coldCache);
  const { Controls, View } = views[view];
  return (
    <>
      <PanelBar>
        <Segmented
          label="Measurement"
          value={view}
          options={choices}
          onChange={(chosen) => useBench.setState({ view: chosen })}
        />
        <Controls />
        <span className="grow" />
        {view !== 'devices' && (
          <Checkbox
            label="Cold cache"
            title="Empties the device's caches before each run"
            checked={coldCache}
            onChange={(checked) => useBenchSettings.setState({ coldCache: checked })}
          />
        )}
      </PanelBar>
      <View />
    </>
  );
}
