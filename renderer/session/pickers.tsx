import { Cpu, SquareFunction } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { targetKey } from '../../core/session/target';
import { classes, Select } from '../ui';
import { chooseDevice, chooseTarget, setLive } from './choices';
import { usePad } from './pad';
import { useRunSettings, useSession } from './store';
import { canChooseTarget, choicesIn, hasOwnSteps } from './target-choices';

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
  const target = useSession((session) => session.target);
  const canChoose = useSession(canChooseTarget);
  const ownSteps = usePad(hasOwnSteps);
  // Only a change in what is offered draws the list again.
  useSession((session) => JSON.stringify(choicesIn(session, ownSteps)));
  const choices = choicesIn(useSession.getState(), ownSteps);
  return (
    <Select
      label="Kernel"
      icon={SquareFunction}
      className="target-picker"
      value={targetKey(target)}
      options={choices.map((choice) => ({ value: targetKey(choice.target), label: choice.label }))}
      disabled={!canChoose}
      onChange={(key) => chooseTarget(choices.find((choice) => targetKey(choice.target) === key)?.target ?? {})}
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
      className={classes('push-button is-ghost live-switch', armed && 'is-armed')}
      onClick={() => setLive(!live)}
    >
      <span className="live-track" />
      Live
    </button>
  );
}
