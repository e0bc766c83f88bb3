import { LoaderCircle } from 'lucide-react';
import type { Device } from '../../core/device/device';
import { useSession } from '../api';
import { NoDevice } from '../session/no-result';
import { Empty, Notice } from '../ui';
import { DeviceChoices } from './device-choices';
import { DevicesBar } from './devices-bar';
import './devices.css';
import { PropertyTable } from './property-table';
import { useDevicesView } from './store';

export default function DevicesPanel() {
  const list = useSession((session) => session.devices);
  const inUse = useSession((session) => session.device);
  const { shownIndex, comparedIndex } = useDevicesView();
  if (!list) return <Empty icon={LoaderCircle} title="Asking the drivers for their devices…" />;

  const at = (wanted?: number): Device | undefined => list.devices.find(({ index }) => index === wanted);
  const shown = at(shownIndex) ?? at(inUse?.index) ?? list.devices[0];
  if (!shown) return <NoDevice problems={list.problems} />;
  const compared = comparedIndex === shown.index ? undefined : at(comparedIndex);

  return (
    <div className="devices">
      <div className="devices-side scroll">
        <DeviceChoices devices={list.devices} shown={shown} inUse={inUse} />
        {list.problems.map(({ driver, message }) => (
          <Notice key={driver + message} tone="warning">
            <strong>{driver}</strong>: {message}
          </Notice>
        ))}
      </div>
      <div className="fill">
        <DevicesBar devices={list.devices} shown={shown} compared={compared} isInUse={shown.index === inUse?.index} />
        <PropertyTable devices={compared ? [shown, compared] : [shown]} />
      </div>
    </div>
  );
}
