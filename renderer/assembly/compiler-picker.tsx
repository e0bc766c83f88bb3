import { memo } from 'react';
import { findArchitecture } from '../../core/nvidia/architectures';
import { offlineCaveat, offlineName } from '../../core/nvidia/assembler';
import { useSession } from '../api';
import { Select } from '../ui';
import { driverArchOf, offlineArchOf, useAssembly, useAssemblySettings, useIsOffline } from './store';

/** Chooses between the device's driver and each offline architecture. */
export const CompilerPicker = memo(function CompilerPicker() {
  const driverArch = useSession(({ device }) => driverArchOf(device));
  const tools = useAssembly((state) => state.tools);
  const offline = useIsOffline();
  const arch = offlineArchOf(
    useAssemblySettings((settings) => settings.offlineArch),
    tools,
  );
  const options = [
    ...(driverArch ? [{ value: 'driver', label: `NVIDIA ${driverArch} (driver)` }] : []),
    ...(tools?.targets.length ? tools.targets : [arch]).map((value) => {
      const examples = offline && value === arch ? undefined : findArchitecture(value)?.examples;
      return { value, label: examples ? `${offlineName(value)} · ${examples}` : offlineName(value) };
    }),
  ];
  return (
    <Select
      label="NVIDIA target"
      className="grow"
      title={offline ? offlineCaveat : "Built by this device's own driver"}
      value={offline ? arch : 'driver'}
      options={options}
      onChange={(value) =>
        useAssemblySettings.setState(
          value === 'driver' ? { preferOffline: false } : { offlineArch: value, preferOffline: !!driverArch },
        )
      }
    />
  );
});
