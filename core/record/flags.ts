import type { DeviceTraits } from '../device/device';
import { roundUp } from '../numbers';
import type { Plan } from '../plan/plan';
import { elementCount } from '../types/cl-type';

const registersPerGroup = 65_536;

/** The user's flags for a recorded build, which has no warnings to give and must still fit its groups' registers. */
export function recordedFlags(flags: readonly string[], { commands }: Plan, { nvidiaArch }: DeviceTraits): string[] {
  const kept = flags.filter((flag) => !/^-(W|w$|cl-nv-(verbose|maxrregcount))/.test(flag));
  const largest = commands.reduce(
    (most, each) => Math.max(most, each.kind === 'launch' ? elementCount(each.local ?? []) : 1),
    1,
  );
  const registers = 8 * Math.floor(registersPerGroup / roundUp(largest, 128) / 8);
  return [...kept, '-w', ...(nvidiaArch && registers < 256 ? [`-cl-nv-maxrregcount=${registers}`] : [])];
}
