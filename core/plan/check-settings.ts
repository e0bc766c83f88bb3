import { Refusal } from '../outcome';
import { offerChoices, own } from '../text';
import type { Planning } from './planning';
import { launchStepsOf } from './select';

function adviceOn(name: string, { selection, kernels }: Planning): string {
  const launched = launchStepsOf(selection.steps).map(({ value }) => value.kernel ?? selection.defaultKernel);
  const args = kernels.filter((kernel) => launched.includes(kernel.name)).flatMap((kernel) => kernel.args);
  const meant = args.find((arg) => arg.name === name.split('.')[0]);
  if (meant?.kind === 'value') return `Set all of ${meant.name}: a vector as 1,2,3, or a struct as JSON.`;
  if (meant) return `${meant.name} (${meant.type}) can be set only in the pad.`;
  const scalars = args.filter(({ kind }) => kind === 'value').map((arg) => arg.name);
  return offerChoices(name, [...new Set([...selection.vars.keys(), ...scalars])]);
}

/** A misspelt `--set` would otherwise change nothing, silently. */
export function checkSettings(planning: Planning, defines: Record<string, string>): void {
  const { overrides, usedSettings, selection } = planning;
  for (const name of Object.keys(overrides.set ?? {})) {
    if (own(defines, name) !== undefined && !selection.vars.has(name)) {
      throw new Refusal(`--set ${name}: ${name} is a define. Use -D ${name}=VALUE, which also rebuilds.`);
    }
    if (usedSettings.has(name)) continue;
    throw new Refusal(
      `--set ${name}: the launch has no var or scalar argument of that name. ${adviceOn(name, planning)}`,
    );
  }
}
