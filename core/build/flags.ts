import type { DeviceTraits } from '../device/device';
import { Refusal } from '../outcome';
import type { Pad } from '../pad/schema';
import type { Overrides } from '../contract/job';
import { reading } from '../plan/refuse';
import { padScope, wholeNumber } from '../plan/scope';
import { padVars } from '../plan/select';
import { isNvidiaFlag } from './options';

export interface FlagSource {
  pad: Pad;
  overrides: Overrides;
  defines: Record<string, string>;
  flags: string[];
}

const noRegisterCap = '-cl-nv-maxrregcount=0';

/** The register cap and optimisation level that a pad asks of NVIDIA's assembler. */
function nvidiaSettings({ pad, overrides, defines }: FlagSource): { maxRegisters?: number; optLevel?: number } {
  const scope = padScope(padVars(pad, overrides.launch), overrides.set ?? {}, defines);
  const setting = (key: 'maxRegisters' | 'optLevel', least: 0 | 1, most: number) => {
    const source = pad.nvidia?.[key];
    if (source === undefined) return undefined;
    return reading(['nvidia', key], () => {
      const value = wholeNumber(source, scope, least);
      if (value > most) throw new Refusal(`it is ${value}, and can be at most ${most}.`);
      return value;
    });
  };
  return {
    maxRegisters: overrides.maxRegisters ?? setting('maxRegisters', 1, 65_536),
    optLevel: setting('optLevel', 0, 4),
  };
}

/** The emulator cannot build OpenCL C 3.0, and has most of its optional features as part of 2.0. */
const forEmulator = (flag: string) => (flag === '-cl-std=CL3.0' ? '-cl-std=CL2.0' : flag);

/** The user's flags as one device gets them. NVIDIA's go only to NVIDIA's compiler, which always reports. */
export function flagsFor(device: DeviceTraits, source: FlagSource): string[] {
  if (!device.extensions.includes('cl_nv_compiler_options')) {
    const flags = source.flags.filter((flag) => !isNvidiaFlag(flag));
    return device.isEmulator && !device.languageVersions.includes('CL3.0') ? flags.map(forEmulator) : flags;
  }
  const { maxRegisters, optLevel } = nvidiaSettings(source);
  const settings = Object.entries({ '-cl-nv-maxrregcount=': maxRegisters, '-cl-nv-opt-level=': optLevel }).filter(
    ([, value]) => value !== undefined,
  );
  const isReplaced = (flag: string) =>
    flag === '-cl-nv-verbose' || settings.some(([prefix]) => flag.startsWith(prefix));
  return [
    ...source.flags.filter((flag) => !isReplaced(flag)),
    '-cl-nv-verbose',
    ...settings.map((pair) => pair.join('')).filter((flag) => flag !== noRegisterCap),
  ];
}

export const mayHaveUnevenGroups = (flags: readonly string[]) =>
  /^-cl-std=CL[23C]/i.test(flags.findLast((flag) => flag.startsWith('-cl-std=')) ?? '') &&
  !flags.includes('-cl-uniform-work-group-size');
