// The launch settings that go into a saved binary's pad.
import { relative, sep } from 'node:path';
import type { Overrides } from '../../core/contract/job';
import type { PadEdit } from '../../core/outcome';
import { editPad } from '../../core/pad/edit';
import { parsePad } from '../../core/pad/parse';
import type { PadLaunch } from '../../core/pad/schema';
import type { LaunchForm } from '../../core/plan/form';
import { extentsOf, settleGuesses, settleOverrides } from '../../core/plan/settle';
import type { Prepared, OpenDevice } from './open-device';

const sizesOf = (form: LaunchForm) => JSON.stringify(extentsOf(form).map(({ resolved }) => resolved));

/**
 * A binary has no body to guess from, so the source's guesses are written down. Sizes that the signature alone gives
 * just as well stay guesses, and so go on following `--global` and `--set`.
 */
async function settleLaunch(opened: OpenDevice, { project, built }: Prepared, padText: string, overrides: Overrides) {
  const withPad = (edits: PadEdit[]) => ({ ...project, pad: parsePad(project.padFile, editPad(padText, edits)) });
  const { plan, form } = await opened.plan({ ...withPad([]), overrides }, built);
  if (!plan || plan.notes.some(({ kind }) => kind === 'partial-run')) return padText;
  const edits = [...settleGuesses(form), ...settleOverrides(form, overrides)];
  const guessed = extentsOf(form).filter((field) => field.guessed);
  const loose = edits.filter(({ path }) => !guessed.some((field) => field.path === path));
  const blind = await opened.plan({ ...withPad(loose), overrides: { launch: form.launch } }, { report: built.report });
  return editPad(padText, blind.plan && sizesOf(blind.form) === sizesOf(form) ? loose : edits);
}

/** The source's launches, and one for each kernel that has none, with data files found from `folder`. */
export async function launchSettings(opened: OpenDevice, prepared: Prepared, folder: string) {
  const { project, built } = prepared;
  const others = built.model && built.report.kernels.length > 1 ? built.report.kernels : [];
  let { padText } = project;
  for (const overrides of [project.overrides, ...others.map(({ name }) => ({ kernel: name }))])
    padText = await settleLaunch(opened, prepared, padText, overrides);
  const pad = parsePad(project.padFile, padText);
  const launches: PadLaunch[] = [pad, ...Object.values(pad.launches ?? {})];
  for (const { init, expect } of launches.flatMap(({ buffers }) => Object.values(buffers ?? {}))) {
    for (const data of [init, expect]) {
      if (data?.file) data.file = relative(folder, project.resolvePath(data.file)).replaceAll(sep, '/');
    }
  }
  const { nvidia, buffers, steps, queue, launches: named } = pad;
  const defines = Object.keys(project.defines).length > 0 ? project.defines : undefined;
  return { defines, nvidia, vars: pad.vars, buffers, steps, queue, launches: named };
}
