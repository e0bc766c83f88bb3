import type { Device } from '../../core/device/device';
import { Badge } from '../ui';
import { useDevicesView } from './store';

interface Props {
  devices: Device[];
  shown: Device;
  inUse?: Device;
}

export function DeviceChoices({ devices, shown, inUse }: Props) {
  // Picking the compared device swaps the two columns.
  const show = (shownIndex: number) =>
    useDevicesView.setState(({ comparedIndex }) => ({
      shownIndex,
      comparedIndex: comparedIndex === shownIndex ? shown.index : comparedIndex,
    }));
  return (
    <div role="group" aria-label="Device to show">
      {devices.map(({ index, name, platform, type }) => (
        <button
          key={index}
          type="button"
          className="device-choice"
          aria-pressed={index === shown.index}
          title={`Device ${index}: ${name} (${platform})`}
          onClick={() => show(index)}
        >
          <span className="row">
            <span className="grow truncate">{name}</span>
            {index === inUse?.index && <Badge tone="accent">in use</Badge>}
          </span>
          <span className="muted truncate">
            {type} · {platform}
          </span>
        </button>
      ))}
    </div>
  );
}
