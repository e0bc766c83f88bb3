// The user's choices of program, launch and device, which are remembered between launches of the app.
import type { Device } from '../../core/device/device';
import type { Target } from '../../core/session/target';
import { workbench } from '../host/bridge';
import { createSetting } from '../host/settings';
import { commitDraft } from '../ui/draft';
import { live } from './connect';
import { useRunSettings, useSession } from './store';

const rememberedTargets = 50;
const useTargets = createSetting<{ recent: { file?: string; target: Target }[] }>('targets', { recent: [] });

/** Makes a file the one that is built. That builds it, and never runs it. */
export function chooseProgram(file: string | undefined): void {
  if (file === useSession.getState().file) return;
  commitDraft();
  live.chooseProgram(file, useTargets.getState().recent.find((entry) => entry.file === file)?.target ?? {});
}

export function chooseTarget(target: Target): void {
  commitDraft();
  const { file } = useSession.getState();
  useTargets.setState(({ recent }) => ({
    recent: [{ file, target }, ...recent.filter((entry) => entry.file !== file)].slice(0, rememberedTargets),
  }));
  live.chooseTarget(target);
}

export function chooseDevice(device: Device): void {
  const { name, platform, index } = device;
  useRunSettings.setState({ device: { name, platform, index } });
  if (device !== useSession.getState().device) live.chooseDevice(device);
}

export function setLive(isOn: boolean): void {
  useRunSettings.setState({ live: isOn });
  if (isOn) live.onLiveSwitchedOn();
}

export async function refreshDevices({ refresh = true } = {}): Promise<void> {
  const devices = await workbench.devices({ refresh });
  const wanted = useRunSettings.getState().device;
  const alike = devices.devices.filter(({ name, platform }) => name === wanted?.name && platform === wanted.platform);
  const device =
    alike.find(({ index }) => index === wanted?.index) ??
    alike[0] ??
    devices.devices.find(({ index }) => index === devices.defaultIndex);
  live.showDevices(devices, device);
}
