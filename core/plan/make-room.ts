// A guessed size comes from the first launch that takes the buffer. Later launches may reach farther.
import { numericType } from '../types/cl-type';
import type { SettledBuffer } from './buffer-table';
import { shapeAs } from './file-shape';
import { knownLaunch } from './known-launch';
import type { LaunchStep, PlannedStep } from './plan';
import type { Planning } from './planning';

/** A loop's first and last turns stand for all. */
const tellingLaunches = (steps: readonly PlannedStep[] = []): LaunchStep[] =>
  steps.flatMap((step) => {
    if (step.kind !== 'repeat') return step.kind === 'launch' ? [step] : [];
    return [...new Set([step.bodies[0], step.bodies.at(-1)])].flatMap(tellingLaunches);
  });

/** A launch that is all guesses has been fitted to the buffers as they are. */
const isAllGuessed = ({ path, args }: LaunchStep, { resolved }: Planning) =>
  [['global'], ...args.filter(({ kind }) => kind === 'value').map(({ name }) => ['args', name])].every(
    (keys) => resolved.field([...path, ...keys], undefined).guessed,
  );

const canGrow = ({ shapeGuessed, image, guessedInit }: SettledBuffer) => shapeGuessed && !image && !guessedInit?.values;

function growFor(launch: LaunchStep, inherited: ReadonlyMap<string, SettledBuffer>, planning: Planning): void {
  const { kernels, table, guesser, device } = planning;
  const kernel = kernels.find(({ name }) => name === launch.kernel);
  if (!kernel) return;
  const args = kernel.args.map((arg, at) => {
    const planned = launch.args[at];
    const isFixed = planned?.kind === 'buffer' && !inherited.has(arg.name);
    return { arg, planned, buffer: isFixed ? planned.buffer : undefined };
  });
  const needs = guesser.guess(kernel, knownLaunch(launch, args, table), device).args;
  for (const arg of kernel.args) {
    const [buffer, need] = [inherited.get(arg.name), needs[arg.name]];
    if (!buffer || arg.kind !== 'buffer' || need?.kind !== 'buffer') continue;
    table.grow(buffer.name, shapeAs(need.shape, arg.element ?? numericType('float'), buffer.type, Math.ceil));
  }
}

/** Enlarges each guessed buffer until every launch fits in it. */
export function makeRoom(steps: readonly PlannedStep[], planning: Planning): void {
  const taken = new Set<string>();
  for (const launch of tellingLaunches(steps)) {
    const buffers = launch.args.flatMap((arg) => {
      const buffer = arg.kind === 'buffer' ? planning.table.settled.get(arg.buffer) : undefined;
      return buffer && canGrow(buffer) ? [[arg.name, buffer] as const] : [];
    });
    const inherited = new Map(buffers.filter(([, { name }]) => taken.has(name)));
    if (inherited.size > 0 && !isAllGuessed(launch, planning)) growFor(launch, inherited, planning);
    for (const [, { name }] of buffers) taken.add(name);
  }
}
