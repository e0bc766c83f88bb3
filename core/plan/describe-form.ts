import type { Failure, Json, PadEdit } from '../outcome';
import type { PadStep } from '../pad/schema';
import { own } from '../text';
import type { FormBuffer, FormStep, LaunchForm } from './form';
import { argsByName } from './plan-launch';
import type { Planning } from './planning';
import { isLaunchStep, type Placed, placeSteps } from './select';

function describeBuffer({ selection, table, resolved }: Planning, name: string): FormBuffer {
  const path = table.pathOf(name);
  const declared = selection.buffers.get(name)?.value;
  const settled = table.settled.get(name);
  const field = (key: 'type' | 'shape' | 'init' | 'expect' | 'image') =>
    resolved.field([...path, key], declared?.[key] as Json);
  const guessed: Json = settled?.guessedInit ? { init: settled.guessedInit as Json } : {};
  return {
    name,
    type: field('type'),
    shape: field('shape'),
    init: field('init'),
    expect: field('expect'),
    ...((settled?.image ?? declared?.image) && { image: field('image') }),
    seed: [
      ...(declared ? [] : [{ path, value: guessed }]),
      // Without its type, a shape would count the bytes that the argument points to.
      ...(settled?.isCast ? [{ path: [...path, 'type'], value: settled.type.name }] : []),
    ],
  };
}

export function describeForm(planning: Planning, launches: string[]): LaunchForm {
  const { selection, kernels, resolved, table } = planning;
  const seed: PadEdit[] = [...selection.seed];

  function describeStep({ value: step, path }: Placed<PadStep>, depth: number): FormStep[] {
    const field = (key: 'global' | 'local' | 'offset' | 'copy' | 'swap' | 'repeat') =>
      resolved.field([...path, key], step[key]);
    if (!isLaunchStep(step)) {
      const kind = step.copy ? 'copy' : step.swap ? 'swap' : 'repeat';
      return [
        { kind, depth, field: field(kind) },
        ...placeSteps(step.steps, path).flatMap((inner) => describeStep(inner, depth + 1)),
      ];
    }
    const name = step.kernel ?? selection.defaultKernel ?? '';
    const kernel = kernels.find((candidate) => candidate.name === name);
    const written = kernel && argsByName(step, kernel);
    // The form edits by name: removing one entry of a list would shift the rest.
    if (written && Array.isArray(step.args)) seed.push({ path: [...path, 'args'], value: written });
    const args = (kernel?.args ?? []).map((arg) => ({
      arg,
      field: resolved.field([...path, 'args', arg.name], own(written, arg.name)),
    }));
    return [
      {
        kind: 'launch',
        depth,
        kernel: name,
        global: field('global'),
        local: field('local'),
        offset: field('offset'),
        args,
      },
    ];
  }

  const steps = selection.steps.flatMap((step) => describeStep(step, 0));
  const isOwn = (name: string) => table.pathOf(name).length === selection.home.length + 2;
  const names = new Set([...table.settled.keys(), ...table.names.filter(isOwn)]);
  return {
    launches,
    launch: selection.launch,
    home: selection.home,
    seed,
    vars: [...selection.vars].map(([name, { value, path }]) => ({ name, field: resolved.field(path, value) })),
    buffers: [...names].map((name) => describeBuffer(planning, name)),
    steps,
  };
}

/** Makes a failure's fixes work on a pad that does not yet hold what they edit. */
export function seedFixes(failure: Failure, form: LaunchForm): Failure {
  const isInside = (edit: PadEdit, outer: PadEdit) => outer.path.every((key, depth) => key === edit.path[depth]);
  const seeded = (edits: PadEdit[]) => [
    ...form.seed,
    ...form.buffers.flatMap(({ seed }) => seed).filter((seed) => edits.some((edit) => isInside(edit, seed))),
    ...edits,
  ];
  return {
    ...failure,
    fixes: failure.fixes?.map((fix) => ({ ...fix, padEdits: fix.padEdits && seeded(fix.padEdits) })),
  };
}
