import type { Overrides } from '../contract/job';
import { type PadEdit, type PadPath, Refusal } from '../outcome';
import type { Pad, PadBuffer, PadLaunch, PadNumber, PadStep } from '../pad/schema';
import type { Note } from '../run/report';
import { offerChoices, own } from '../text';

/** A value with its place in the pad. */
export interface Placed<T> {
  value: T;
  path: PadPath;
}

/** The part of a pad that one run uses. */
export interface Selection {
  launch?: string;
  home: PadPath;
  vars: Map<string, Placed<PadNumber>>;
  buffers: Map<string, Placed<PadBuffer>>;
  steps: Placed<PadStep>[];
  tune?: Placed<NonNullable<PadLaunch['tune']>>;
  outOfOrder: boolean;
  /** For a step that names none. */
  defaultKernel?: string;
  /** Writes the steps into the pad, when it has none for this launch. */
  seed: PadEdit[];
  /** Some of the launch's steps are left out, so what it expects no longer holds. */
  isPartial: boolean;
  notes: Note[];
}

export const placeSteps = (steps: readonly PadStep[] = [], parent: PadPath): Placed<PadStep>[] =>
  steps.map((value, index) => ({ value, path: [...parent, 'steps', index] }));

export const isLaunchStep = (step: PadStep) => !step.copy && !step.swap && !step.steps && step.repeat === undefined;

/** Every launch among these steps, inside loops too. */
export const launchStepsOf = (steps: Placed<PadStep>[]): Placed<PadStep>[] =>
  steps.flatMap((step) => (isLaunchStep(step.value) ? [step] : launchStepsOf(placeSteps(step.value.steps, step.path))));

function merge(pad: Pad, launch: string | undefined, added?: PadLaunch): Selection {
  const named = launch === undefined ? undefined : (own(pad.launches, launch) ?? added);
  const home = launch === undefined ? [] : ['launches', launch];
  const layers: Placed<PadLaunch>[] = [
    ...(named?.inherit === false ? [] : [{ value: pad, path: [] }]),
    ...(named ? [{ value: named, path: home }] : []),
  ];
  const byName = <T>(key: 'vars' | 'buffers', pick: (layer: PadLaunch) => Record<string, T> | undefined) =>
    new Map(
      layers.flatMap((layer) =>
        Object.entries(pick(layer.value) ?? {}).map(([name, value]) => [
          name,
          { value, path: [...layer.path, key, name] },
        ]),
      ),
    );
  const withSteps = layers.findLast(({ value }) => value.steps?.length);
  const withTune = layers.findLast(({ value }) => value.tune);
  return {
    launch,
    home,
    vars: byName('vars', (layer) => layer.vars),
    buffers: byName('buffers', (layer) => layer.buffers),
    steps: placeSteps(withSteps?.value.steps, withSteps?.path ?? []),
    tune: withTune?.value.tune && { value: withTune.value.tune, path: [...withTune.path, 'tune'] },
    outOfOrder: layers.findLast(({ value }) => value.queue)?.value.queue === 'out-of-order',
    seed: [],
    isPartial: false,
    notes: [],
  };
}

function withOneStep(selection: Selection, kernel: string, seed: PadEdit[] = []): Selection {
  const steps = [{ kernel }];
  return {
    ...selection,
    steps: placeSteps(steps, selection.home),
    seed: [...seed, { path: [...selection.home, 'steps'], value: steps }],
  };
}

const launchesOf = (selection: Selection, kernel: string) =>
  launchStepsOf(selection.steps).filter(({ value }) => (value.kernel ?? kernel) === kernel);

function runsOnly(selection: Selection, kernel: string): boolean {
  const count = launchesOf(selection, kernel).length;
  return count > 0 && count === launchStepsOf(selection.steps).length;
}

/** The first launch of one kernel, taken out of several steps. */
function narrow(selection: Selection, kernel: string): Selection | undefined {
  if (runsOnly(selection, kernel)) return selection;
  const [step] = launchesOf(selection, kernel);
  if (!step) return undefined;
  const message = `Only the first launch of ${kernel} ran, without the other steps, so nothing was checked against "expect".`;
  return {
    ...selection,
    steps: [{ path: step.path, value: { ...step.value, after: undefined } }],
    isPartial: true,
    notes: [{ kind: 'partial-run', message }],
  };
}

function forKernel(pad: Pad, kernel: string, isOnlyKernel: boolean): Selection {
  const top = merge(pad, undefined);
  const names = Object.keys(pad.launches ?? {}).sort((a, b) => Number(b === kernel) - Number(a === kernel));
  const found =
    [top, ...names.map((name) => merge(pad, name))].find((candidate) => runsOnly(candidate, kernel)) ??
    narrow(top, kernel);
  if (found) return found;
  const namesake = names.includes(kernel) ? merge(pad, kernel) : undefined;
  if (namesake?.steps.length === 0) return withOneStep(namesake, kernel);
  if (isOnlyKernel && top.steps.length === 0) return withOneStep(top, kernel);

  let name = kernel;
  while (names.includes(name)) name += '_';
  // Where the top level has steps, its vars and buffers belong to another kernel.
  const added: Record<string, boolean> = top.steps.length > 0 ? { inherit: false } : {};
  return withOneStep(merge(pad, name, added), kernel, [{ path: ['launches', name], value: added }]);
}

export function selectLaunch(pad: Pad, { launch, kernel }: Overrides, kernels: readonly string[]): Selection {
  const launches = Object.keys(pad.launches ?? {});
  if (kernels.length === 0) {
    throw new Refusal('The program builds, but no kernels were found in it. Declare one with "kernel void NAME(...)".');
  }
  if (kernel !== undefined && !kernels.includes(kernel)) {
    throw new Refusal(`There is no kernel "${kernel}". ${offerChoices(kernel, kernels)}`);
  }
  if (launch !== undefined && !launches.includes(launch)) {
    throw new Refusal(`The pad has no launch "${launch}". ${offerChoices(launch, launches)}`);
  }
  const isOnlyKernel = kernels.length === 1;
  const defaultKernel = kernel ?? (isOnlyKernel ? kernels[0] : kernels.find((name) => name === launch));
  const choose = (): Selection => {
    if (launch === undefined && kernel !== undefined) return forKernel(pad, kernel, isOnlyKernel);
    const selection = merge(pad, launch);
    if (selection.steps.length > 0) {
      const narrowed = kernel === undefined ? selection : narrow(selection, kernel);
      if (narrowed) return narrowed;
      throw new Refusal(`The launch "${launch}" does not run the kernel ${kernel}. Choose only one of the two.`);
    }
    if (defaultKernel === undefined) throw ambiguousKernel(kernels, launches);
    return launch === undefined ? forKernel(pad, defaultKernel, true) : withOneStep(selection, defaultKernel);
  };
  return { ...choose(), defaultKernel };
}

export function ambiguousKernel(kernels: readonly string[], launches: readonly string[] = []): Refusal {
  const orLaunch = launches.length > 0 ? ` Or choose one of the pad's launches: ${launches.join(', ')}.` : '';
  return new Refusal(`The program has several kernels. Choose the one to launch: ${kernels.join(', ')}.${orLaunch}`);
}

export const padVars = (pad: Pad, launch?: string) => merge(pad, launch).vars;
