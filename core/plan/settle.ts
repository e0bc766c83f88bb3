// Writes down in a pad what a launch came to.
import type { Overrides } from '../contract/job';
import type { PadEdit } from '../outcome';
import { own } from '../text';
import type { FormField, LaunchForm } from './form';

const launchesOf = ({ steps }: LaunchForm) => steps.filter((step) => step.kind === 'launch');

const settle = ({ path, resolved }: FormField): PadEdit => ({ path, value: resolved });

/** Edits that write every guess into the pad, so that the launch stays the same without the source. */
export function settleGuesses(form: LaunchForm): PadEdit[] {
  const guessed = (field?: FormField) => (field?.guessed ? [settle(field)] : []);
  return [
    ...form.seed,
    ...form.buffers.flatMap(({ seed, type, shape, image }) => [...seed, ...[type, shape, image].flatMap(guessed)]),
    ...launchesOf(form).flatMap(({ global, local, offset, args }) =>
      [global, local, offset, ...args.map(({ field }) => field)].flatMap(guessed),
    ),
  ];
}

/** Edits that write in the sizes and values given on the command line. They follow the form's seed. */
export function settleOverrides(form: LaunchForm, overrides: Overrides): PadEdit[] {
  const isSet = (name: string) => own(overrides.set, name) !== undefined;
  const isVar = (name: string) => form.vars.some((each) => each.name === name);
  return [
    ...form.vars.filter(({ name }) => isSet(name)).map(({ field }) => field),
    ...launchesOf(form).flatMap((step) => [
      ...(['global', 'local'] as const).filter((key) => overrides[key]).map((key) => step[key]),
      ...step.args.filter(({ arg }) => isSet(arg.name) && !isVar(arg.name)).map(({ field }) => field),
    ]),
  ].map(settle);
}

/** The global sizes and the buffers' shapes. */
export const extentsOf = (form: LaunchForm): FormField[] => [
  ...launchesOf(form).map(({ global }) => global),
  ...form.buffers.map(({ shape }) => shape),
];
