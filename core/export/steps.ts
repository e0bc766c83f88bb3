// A plan's steps with each loop's body said once, in terms that any host language can spell.
import { codecs, viewOf } from '../data/scalar';
import type { Value } from '../expr/value';
import type { LaunchStep, Plan, PlannedArg, PlannedStep, RepeatStep } from '../plan/plan';
import { type ClType, type Lane, lanesOf, scalars } from '../types/cl-type';
import type { SamplerSettings } from '../types/sampler';
import type { Varying } from './varying';

export type HostArg = { name: string } & (
  | { kind: 'value'; type: ClType; lanes: (Lane & { value: Varying })[] }
  | { kind: 'buffer'; buffer: string }
  | { kind: 'null' }
  | { kind: 'local'; sizeBytes: Varying }
  | ({ kind: 'sampler' } & SamplerSettings)
);

/** `id` is there only when a step waits for this one. `after` is empty on an in-order queue. */
export type HostStep = { id?: string; after: string[] } & (
  | { kind: 'launch'; kernel: string; args: HostArg[]; global: Varying[]; local?: Varying[]; offset?: Varying[] }
  | { kind: 'copy'; from: string; to: string }
  | { kind: 'swap'; buffers: [string, string] }
  /** `counter` counts every turn of a loop that is entered several times, with a different count each time. */
  | { kind: 'repeat'; variable: string; count: Varying; counter?: string; body: HostStep[] }
);

/** A union's fields overlap, so only its bytes say what it holds. */
function argumentLanes(type: ClType): Lane[] {
  const lanes = lanesOf(type);
  const ends = lanes.map(({ offsetBytes, scalar }) => offsetBytes + scalars[scalar].bytes);
  if (lanes.every(({ offsetBytes }, at) => offsetBytes >= (ends[at - 1] ?? 0))) return lanes;
  return Array.from({ length: type.sizeBytes }, (_, at) => ({ name: `byte ${at}`, scalar: 'uchar', offsetBytes: at }));
}

function hostArg(arg: PlannedArg, turns: PlannedArg[], index: string): HostArg {
  if (arg.kind === 'local') {
    const values = turns.map((each) => (each.kind === 'local' ? each.sizeBytes : 0));
    return { ...arg, sizeBytes: { name: arg.name, scalar: 'size', values, index } };
  }
  if (arg.kind !== 'value') return arg;
  const lanes = argumentLanes(arg.type).map((lane) => {
    const { scalar, offsetBytes } = lane;
    const values = turns.map((each) =>
      each.kind === 'value' ? codecs[scalar].read(viewOf(each.bytes), offsetBytes) : 0,
    );
    return { ...lane, value: { name: arg.name, scalar, values, index } };
  });
  return { ...arg, lanes };
}

function hostLaunch(step: LaunchStep, turns: LaunchStep[], index: string) {
  const sizes = (name: 'global' | 'local' | 'offset') =>
    step[name]?.map((usual, axis): Varying => {
      const values: Value[] = turns.map((turn) => turn[name]?.[axis] ?? usual);
      return { name, scalar: 'size', values, index };
    });
  const args = step.args.map((arg, at) =>
    hostArg(
      arg,
      turns.map((turn) => turn.args[at] ?? arg),
      index,
    ),
  );
  const { kind, kernel } = step;
  return { kind, kernel, args, global: sizes('global') ?? [], local: sizes('local'), offset: sizes('offset') };
}

export const flattened = (steps: readonly HostStep[]): HostStep[] =>
  steps.flatMap((step) => (step.kind === 'repeat' ? [step, ...flattened(step.body)] : [step]));

export function hostSteps({ steps, outOfOrder }: Plan): HostStep[] {
  let loopCount = 0;
  // A step that enqueues nothing ends when what it waits for does.
  const passedOn = new Map<string, string[]>();

  function hostLoop(step: RepeatStep, turns: RepeatStep[], index: string, after: string[]) {
    const variable = ++loopCount === 1 ? 'turn' : `turn${loopCount}`;
    const count: Varying = { name: 'count', scalar: 'size', values: turns.map((turn) => turn.count), index };
    if (turns.every(({ bodies }) => bodies.length === 1)) {
      const bodies = turns.flatMap((turn) => turn.bodies);
      return { kind: step.kind, variable, count, body: convert(bodies, index, after) };
    }
    const bodies = turns.flatMap((turn) => turn.bodies.slice(0, turn.count));
    const isRegular = turns.every((turn) => turn.count === step.count);
    const counter = isRegular ? undefined : `${variable}_overall`;
    const inner = counter ?? (turns.length > 1 ? `(${index} * ${step.count} + ${variable})` : variable);
    return { kind: step.kind, variable, count, counter, body: convert(bodies, inner, after) };
  }

  /** `bodies` are the same steps as each turn has them, and `index` says which turn it is. */
  function convert(bodies: PlannedStep[][], index: string, inherited: string[]): HostStep[] {
    return (bodies[0] ?? []).map((step, at): HostStep => {
      const turnsOf = <Step extends PlannedStep>(like: Step) => bodies.map((body) => (body[at] ?? like) as Step);
      const after = outOfOrder ? [...inherited, ...step.after] : [];
      const base = { id: step.id, after };
      const mayBeEmpty = step.kind === 'repeat' && turnsOf(step).some(({ count }) => count === 0);
      if (step.id !== undefined && (step.kind === 'swap' || mayBeEmpty)) passedOn.set(step.id, after);
      if (step.kind === 'launch') return { ...base, ...hostLaunch(step, turnsOf(step), index) };
      if (step.kind === 'repeat') return { ...base, ...hostLoop(step, turnsOf(step), index, after) };
      return { ...step, ...base };
    });
  }

  const converted = convert([steps], '0', []);
  const all = flattened(converted);
  const enqueuing = new Set(all.flatMap(({ kind, id }) => (kind === 'swap' || id === undefined ? [] : [id])));
  for (const step of all) {
    const ids = new Set(step.after);
    for (const id of ids) passedOn.get(id)?.forEach((earlier) => ids.add(earlier));
    step.after = step.kind === 'launch' || step.kind === 'copy' ? [...ids].filter((id) => enqueuing.has(id)) : [];
  }
  const awaited = new Set(all.flatMap(({ after }) => after));
  for (const step of all) if (step.id !== undefined && !awaited.has(step.id)) step.id = undefined;
  return converted;
}
