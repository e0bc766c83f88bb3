import { Columns2, Copy, RefreshCw } from 'lucide-react';
import type { Device } from '../../core/device/device';
import { chooseDevice, copyText, refreshDevices } from '../api';
import { Button, Checkbox, IconButton, PanelBar, Select, TextField } from '../ui';
import { useDevicesView } from './store';

interface Props {
  devices: Device[];
  shown: Device;
  compared?: Device;
  isInUse: boolean;
}

export function DevicesBar({ devices, shown, compared, isInUse }: Props) {
  const { search, onlyDifferences } = useDevicesView();
  const others = devices.filter((device) => device !== shown);
  const copy = () => void copyText(JSON.stringify(compared ? [shown, compared] : shown, null, 2));
  return (
    <PanelBar>
      <TextField
        type="search"
        className="devices-search"
        label="Search properties"
        placeholder="Search properties"
        value={search}
        onChange={(text) => useDevicesView.setState({ search: text })}
      />
      <Select
        label="Compare with"
        className="devices-compare"
        icon={Columns2}
        disabled={others.length === 0}
        value={String(compared?.index ?? '')}
        options={[
          { value: '', label: compared ? 'No comparison' : 'Compare with…' },
          ...others.map(({ index, name }) => ({ value: String(index), label: name })),
        ]}
        onChange={(value) => useDevicesView.setState({ comparedIndex: value ? Number(value) : undefined })}
      />
      {compared && (
        <Checkbox
          label="Only differences"
          checked={onlyDifferences}
          onChange={(checked) => useDevicesView.setState({ onlyDifferences: checked })}
        />
      )}
      <span className="grow" />
      {!isInUse && <Button onClick={() => chooseDevice(shown)}>Use this device</Button>}
      <IconButton icon={Copy} label="Copy as JSON" onClick={copy} />
      <IconButton icon={RefreshCw} label="Look for devices again" onClick={() => void refreshDevices()} />
    </PanelBar>
  );
}
