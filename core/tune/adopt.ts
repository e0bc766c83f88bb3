import { join } from 'shlex';
import type { PadEdit } from '../outcome';
import { optionWords } from '../build/standard-options';
import type { TuneSetup } from './report';
import { type Config, registerCap } from './space';

/** The words of build options, with each flag's separate value beside it. */
function optionGroups(options: string): string[][] {
  const groups: string[][] = [];
  for (const word of optionWords(options) ?? []) {
    const last = groups.at(-1);
    if (last?.length === 1 && /^-([DUI]|include)$/.test(last[0] ?? '')) last.push(word);
    else groups.push([word]);
  }
  return groups;
}

/** A `-D` or `-U` in the options would win over `defines`, and a cap there would stand in for a removed one. */
function clearOptions(options: string, names: readonly string[]): PadEdit[] {
  const setsName = (group: string[]) => {
    const option = group.join('');
    const name = option.startsWith('-cl-nv-maxrregcount') ? registerCap : /^-[DU]([\w$]+)/.exec(option)?.[1];
    return name !== undefined && names.includes(name);
  };
  const groups = optionGroups(options);
  const kept = groups.filter((group) => !setsName(group));
  return kept.length === groups.length ? [] : [{ path: ['options'], value: join(kept.flat()) || undefined }];
}

/**
 * Edits that make a configuration the pad's own, along with the space if that was only proposed. `options` is the
 * pad's at this moment, which may have been edited since the tune.
 */
export function adoptionEdits(
  { source: { vars }, proposal = [] }: Pick<TuneSetup, 'source' | 'proposal'>,
  config: Config,
  options = '',
): PadEdit[] {
  const values = Object.entries(config).map(([name, value]) =>
    name === registerCap
      ? { path: name.split('.'), value: value || undefined }
      : { path: vars.get(name)?.path ?? ['defines', name], value },
  );
  const forCompiler = Object.keys(config).filter((name) => !vars.has(name));
  return [...proposal, ...values, ...clearOptions(options, forCompiler)];
}
