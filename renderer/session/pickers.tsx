import { Cpu, SquareFunction } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { kernelsLaunchedBy } from '../../core/window/target';
import { type Choice, classes, Select } from '../ui';
import { chooseDevice, chooseTarget, setLive } from './live';
import { usePad } from './pad';
import { useRunSettings, useSession } from './store';

export function DevicePicker() {
  const { devices, device } = useSession(useShallow(({ devices, device }) => ({ devices, device })));
  const options = (devices?.devices ?? []).map(({ index, name, platform, type }) => ({
    value: String(index),
    label: `${type} · ${name}`,
    title: `${name} (${platform})`,
  }));
  return (
    <Select
      label="Device"
      icon={Cpu}
      className="device-picker"
      title={device && `${device.name} (${device.platform})`}
      value={device ? String(device.index) : ''}
      options={options.length > 0 ? options : [{ value: '', label: devices ? 'No OpenCL device' : 'Finding devices…' }]}
      disabled={options.length === 0}
      onChange={(value) => {
        const chosen = devices?.devices.find(({ index }) => String(index) === value);
        if (chosen) chooseDevice(chosen);
      }}
    />
  );
}

/** Picks the pad's own steps, one of its named launches, or one kernel. */
export function TargetPicker() {
  const { target, form, build } = useSession(
    useShallow(({ target, form, lastBuild }) => ({ target, form, build: lastBuild?.build })),
  );
  const kernels = build?.kernels.map(({ name }) => name) ?? [];
  const launches = (form?.launches ?? []).filter((name) => !kernels.includes(name));
  const launched = kernelsLaunchedBy(form);
  const chosen = target.launch ? `launch:${target.launch}` : target.kernel ? `kernel:${target.kernel}` : '';
  const hasOwnSteps = usePad(({ pad }) => Boolean(pad?.steps?.length));
  const isPlain = kernels.length <= 1 && launches.length === 0 && !chosen;
  const defaultLabel = chosen
    ? 'Default launch'
    : launched.join(', ') || (kernels.length > 1 ? 'Choose a kernel' : (kernels[0] ?? 'No kernel'));
  const options: Choice<string>[] = [
    ...(hasOwnSteps || !chosen ? [{ value: '', label: defaultLabel }] : []),
    ...launches.map((name) => ({ value: `launch:${name}`, label: `${name} (launch)` })),
    ...kernels
      .filter((name) => !isPlain && (chosen || name !== defaultLabel))
      .map((name) => ({ value: `kernel:${name}`, label: name })),
  ];
  if (!options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: target.launch ?? target.kernel ?? '' });
  return (
    <Select
      label="Kernel"
      icon={SquareFunction}
      className="target-picker"
      value={chosen}
      options={options}
      disabled={kernels.length === 0 && !chosen}
      onChange={(value) => {
        const name = value.slice(value.indexOf(':') + 1);
        chooseTarget(value === '' ? {} : value.startsWith('launch:') ? { launch: name } : { kernel: name });
      }}
    />
  );
}

export function LiveSwitch() {
  const live = useRunSettings((settings) => settings.live);
  const armed = useSession((session) => session.armed);
  const title = !live
    ? 'Off: typing builds nothing'
    : armed
      ? 'Edits rebuild and rerun'
      : 'Edits rebuild. Run once, and they rerun too';
  return (
    <button
      type="button"
      role="switch"
      aria-checked={live}
      title={title}
      className={classes('button is-ghost live-switch', armed && 'is-armed')}
      onClick={() => setLive(!live)}
    >
      <span className="live-track" />
      Live
    </button>
  );
}
