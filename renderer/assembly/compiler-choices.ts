import { findArchitecture } from '../../core/nvidia/architectures';
import { offlineName } from '../../core/nvidia/assembler';
import { useSession } from '../api';
import { driverArchOf, isOffline, offlineArchOf, useAssembly, useAssemblySettings } from './store';

export const driverChoice = 'driver';

/** The device's own driver, if it is NVIDIA's, and each offline architecture. */
export function compilerChoices() {
  const [session, settings, { tools }] = [
    useSession.getState(),
    useAssemblySettings.getState(),
    useAssembly.getState(),
  ];
  const driverArch = driverArchOf(session.device);
  const arch = offlineArchOf(settings.offlineArch, tools);
  const chosen = isOffline(session, settings) ? arch : driverChoice;
  const options = [
    ...(driverArch ? [{ value: driverChoice, label: `NVIDIA ${driverArch} (driver)` }] : []),
    ...(tools?.targets.length ? tools.targets : [arch]).map((value) => {
      const examples = value === chosen ? undefined : findArchitecture(value)?.examples;
      return { value, label: examples ? `${offlineName(value)} · ${examples}` : offlineName(value) };
    }),
  ];
  return { chosen, options };
}

export function chooseCompiler(value: string): void {
  const preferOffline = driverArchOf(useSession.getState().device) !== undefined;
  useAssemblySettings.setState(
    value === driverChoice ? { preferOffline: false } : { offlineArch: value, preferOffline },
  );
}
