// The launch settings that go into a saved binary's pad.
import type { Overrides } from '../../../core/contract/job';
import type { DeviceTraits } from '../../../core/device/device';
import type { PadEdit } from '../../../core/outcome';
import { editPad } from '../../../core/pad/edit';
import { parsePad } from '../../../core/pad/parse';
import type { LaunchForm } from '../../../core/plan/form';
import { extentsOf, settleGuesses, settleOverrides } from '../../../core/plan/settle';
import { planLaunch, type Prepared } from '../prepare';

const sizesOf = (form: LaunchForm) => JSON.stringify(extentsOf(form).map(({ resolved }) => resolved));

/**
 * A binary has no body to guess from, so the source's guesses are written down. Sizes that the signature alone gives
 * just as well stay guesses, and so go on following `--global` and `--set`.
 */
async function settleLaunch({ project, built }: Prepared, device: DeviceTraits, padText: string, overrides: Overrides) {
  const withPad = (edits: PadEdit[]) => ({ ...project, pad: parsePad(project.padFile, editPad(padText, edits)) });
  const { plan, form } = await planLaunch({ ...withPad([]), overrides }, built, device);
  if (!plan || plan.notes.some(({ kind }) => kind === 'partial-run')) return padText;
  const edits = [...settleGuesses(form), ...settleOverrides(form, overrides)];
  const guessed = extentsOf(form).filter((field) => field.guessed);
  const loose = edits.filter(({ path }) => !guessed.some((field) => field.path === path));
  const blind = await planLaunch(
    { ...withPad(loose), overrides: { launch: form.launch } },
    { report: built.report },
    device,
  );
  return editPad(padText, blind.plan && sizesOf(blind.form) === sizesOf(form) ? loose : edits);
}

/** The source's launches, and one for each kernel that has none. */
export async function launchSettings(prepared: Prepared, device: DeviceTraits) {
  const { project, built } = prepared;
  const others = built.model && built.report.kernels.length > 1 ? built.report.kernels : [];
  let { padText } = project;
  for (const overrides of [project.overrides, ...others.map(({ name }) => ({ kernel: name }))])
    padText = await settleLaunch(prepared, device, padText, overrides);
  const { nvidia, vars, buffers, steps, queue, launches } = parsePad(project.padFile, padText);
  return { nvidia, vars, buffers, steps, queue, launches };
}
