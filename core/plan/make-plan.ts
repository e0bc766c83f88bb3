import type { Overrides } from '../contract/job';
import { attempt, type Failure, failureOf, type Outcome, Refusal } from '../outcome';
import type { Pad } from '../pad/schema';
import type { Remarks } from '../run/report';
import type { ClType } from '../types/cl-type';
import { BufferTable } from './buffer-table';
import { checkSettings } from './check-settings';
import { describeForm, seedFixes } from './describe-form';
import type { DataFileShape } from './file-shape';
import type { LaunchForm } from './form';
import { guessesBehind } from './guesses-behind';
import { findHazards } from './hazards';
import { makeRoom } from './make-room';
import { checkPairing, pairingsOf } from './pairings';
import type { Plan } from './plan';
import { planBuffers } from './plan-buffers';
import { planSteps } from './plan-steps';
import { addNote, type Planning } from './planning';
import { ResolvedValues } from './resolved';
import { schedule } from './schedule';
import { padScope } from './scope';
import { launchStepsOf, type Selection, selectLaunch } from './select';

export interface PlanInput extends Pick<
  Planning,
  'kernels' | 'device' | 'guesser' | 'mayHaveUnevenGroups' | 'resolvePath'
> {
  pad: Pad;
  overrides: Overrides;
  /** The macros that the program was built with. */
  defines: Record<string, string>;
  describeFile(this: void, path: string, type?: ClType): Promise<DataFileShape>;
}

/** The form exists even when the launch cannot be planned, so that the user can mend it there. */
export type Planned = { form: LaunchForm; dataFiles: string[]; portability?: Remarks } & (
  { plan: Plan; problem?: undefined } | { plan?: undefined; problem: Failure }
);

export async function makePlan(input: PlanInput): Promise<Planned> {
  const { pad, overrides, kernels } = input;
  const launches = Object.keys(pad.launches ?? {});
  let selection: Selection;
  try {
    selection = selectLaunch(
      pad,
      overrides,
      kernels.map(({ name }) => name),
    );
  } catch (error) {
    const form = { launches, home: [], seed: [], vars: [], buffers: [], steps: [] };
    return { form, dataFiles: [], problem: failureOf(error) };
  }

  const dataFiles = [...selection.buffers.values()]
    .flatMap(({ value }) => [value.init?.file, value.expect?.file])
    .flatMap((file) => (file === undefined ? [] : [input.resolvePath(file)]));
  // How a file reads depends on its buffer's type, which only planning finds, so planning starts again after each read.
  for (const described: Descriptions = new Map(); ;) {
    const planning = startPlanning(input, selection, described);
    try {
      const plan = completePlan(planning, input.defines);
      return { form: describeForm(planning, launches), dataFiles, plan };
    } catch (error) {
      if (!(error instanceof FileNeeded)) {
        const form = describeForm(planning, launches);
        return { form, dataFiles, problem: seedFixes(failureOf(error), form) };
      }
      described.set(error.key, await attempt(() => input.describeFile(input.resolvePath(error.file), error.type)));
    }
  }
}

type Descriptions = Map<string, Outcome<DataFileShape>>;

class FileNeeded extends Error {
  constructor(
    readonly key: string,
    readonly file: string,
    readonly type?: ClType,
  ) {
    super(`${file} has not been read yet`);
  }
}

function startPlanning(input: PlanInput, selection: Selection, described: Descriptions): Planning {
  const { kernels, overrides, pad } = input;
  const usedSettings = new Set<string>();
  const lookUp = padScope(selection.vars, overrides.set ?? {}, input.defines);
  const scope = (name: string) => {
    usedSettings.add(name);
    return lookUp(name);
  };
  const notes = [...selection.notes];
  const describe = (file: string, type?: ClType) => {
    const key = `${type?.name}:${file}`;
    const found = described.get(key);
    if (!found) throw new FileNeeded(key, file, type);
    if (found.status !== 'ok') throw Refusal.of(found);
    if (found.doubtfulHeading !== undefined) {
      const message = `"${found.doubtfulHeading}" in ${file} was taken for a heading. If it is a value, write only its number.`;
      addNote({ notes }, { kind: 'skipped-heading', message });
    }
    if (found.doubtfulRow !== undefined) {
      const message = `The first row of ${file}, "${found.doubtfulRow}", was read as values. If pandas wrote it as a heading, give the buffer its shape.`;
      addNote({ notes }, { kind: 'possible-heading', message });
    }
    return found;
  };
  return {
    ...input,
    selection,
    scope,
    usedSettings,
    hasOtherUsers: (name) => !!pad.launches || kernels.some(({ args }) => args.some((arg) => arg.name === name)),
    table: new BufferTable(selection, kernels, input.guesser, scope, describe),
    resolved: new ResolvedValues(),
    guesses: new Map(),
    notes,
  };
}

function completePlan(planning: Planning, defines: Record<string, string>): Plan {
  const { selection, table, overrides } = planning;
  if ((overrides.global ?? overrides.local) && launchStepsOf(selection.steps).length > 1) {
    throw new Refusal(
      '--global and --local set one launch, and this pad has several. Choose one with --kernel, or use --set on a var.',
    );
  }
  for (const [name, { path }] of selection.vars) {
    const value = planning.scope(name);
    planning.resolved.note(
      path,
      Number.isFinite(Number(value)) && Number(value).toString() === String(value) ? Number(value) : String(value),
    );
  }
  const pairings = pairingsOf(selection.steps);
  for (const { names } of pairings) table.pair(...names);
  for (const [name, { value }] of selection.buffers) {
    if (value.expect?.buffer !== undefined) table.pair(name, value.expect.buffer);
  }

  const steps = planSteps(planning);
  makeRoom(steps, planning);
  const buffers = planBuffers(planning, pairings);
  for (const pairing of pairings) checkPairing(pairing, planning);
  checkSettings(planning, defines);
  const { outOfOrder } = selection;
  const scheduled = schedule(
    steps,
    buffers.map(({ name }) => name),
    outOfOrder,
  );
  const { findings = [], notes = [] } = outOfOrder ? findHazards(scheduled.commands) : {};
  for (const buffer of buffers)
    if (buffer.expect) buffer.guesses = guessesBehind(buffer, { buffers, ...scheduled }, planning.resolved);
  return { buffers, steps, ...scheduled, outOfOrder, findings, notes: [...planning.notes, ...notes] };
}
