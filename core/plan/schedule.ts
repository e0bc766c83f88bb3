import { formatCount } from '../format';
import { limits } from '../limits';
import { offerChoices } from '../text';
import { type Command, type CopyStep, type LaunchStep, type Plan, type PlannedStep, touchesOf } from './plan';
import { refuseAt } from './refuse';

export const tooManyCommands = (path: PlannedStep['path']) =>
  refuseAt(
    path,
    `The steps come to more than ${formatCount(limits.commands)} commands, which is the limit. Repeat fewer times.`,
  );

const idsOf = (steps: readonly PlannedStep[]): string[] =>
  steps.flatMap((step) => [
    ...(step.id === undefined ? [] : [step.id]),
    ...(step.kind === 'repeat' ? idsOf(step.bodies[0] ?? []) : []),
  ]);

/** Unrolls loops, turns swaps into renaming, and turns `after` into wait lists. */
export function schedule(
  steps: PlannedStep[],
  bufferNames: string[],
  outOfOrder: boolean,
): Pick<Plan, 'commands' | 'finalHolders'> {
  const commands: Command[] = [];
  const holders = new Map(bufferNames.map((name) => [name, name]));
  const holder = (name: string) => holders.get(name) ?? name;
  const allIds = idsOf(steps);
  const finishedBy = new Map<string, number[]>();
  const lastWriter = new Map<string, number>();
  let visited = 0;

  const rename = (step: LaunchStep | CopyStep): LaunchStep | CopyStep =>
    step.kind === 'copy'
      ? { ...step, from: holder(step.from), to: holder(step.to) }
      : {
          ...step,
          args: step.args.map((arg) => (arg.kind === 'buffer' ? { ...arg, buffer: holder(arg.buffer) } : arg)),
        };

  function enqueue(step: LaunchStep | CopyStep, waits: number[]): number[] {
    const command = rename(step);
    const touches = touchesOf(command);
    // An in-order queue implies these; naming them lets the timeline show where data comes from.
    const implied = outOfOrder ? [] : touches.flatMap(({ buffer }) => lastWriter.get(buffer) ?? []);
    for (const { buffer, writes } of touches) if (writes) lastWriter.set(buffer, commands.length);
    return [commands.push({ ...command, waitsFor: [...new Set([...waits, ...implied])] }) - 1];
  }

  /** Gives the commands whose end is the step's end. `loopIds` may be named before they have run: the turn before. */
  function visit(step: PlannedStep, inherited: number[], loopIds: string[]): number[] {
    if (++visited > 2 * limits.commands || commands.length >= limits.commands) throw tooManyCommands(step.path);
    const named = step.after.flatMap((id) => {
      const found = finishedBy.get(id);
      if (found || loopIds.includes(id)) return found ?? [];
      const problem = allIds.includes(id)
        ? 'does not come earlier. Reorder the steps.'
        : `is no step's id. ${offerChoices(id, allIds)}`;
      throw refuseAt([...step.path, 'after'], `A step waits for "${id}", which ${problem}`);
    });
    const waits = [...inherited, ...named];
    let ends = waits;
    if (step.kind === 'swap') {
      const [a, b] = step.buffers;
      const held = holder(a);
      holders.set(a, holder(b)).set(b, held);
    } else if (step.kind === 'repeat') {
      const first = commands.length;
      const ids = [...loopIds, ...idsOf(step.bodies[0] ?? [])];
      for (let turn = 0; turn < step.count && step.bodies[0]?.length; turn++) {
        for (const inner of step.bodies[turn] ?? step.bodies[0] ?? []) visit(inner, waits, ids);
      }
      const awaited = new Set(commands.slice(first).flatMap((command) => command.waitsFor));
      const tails = commands.slice(first).flatMap((_, index) => (awaited.has(first + index) ? [] : [first + index]));
      if (tails.length > 0) ends = tails;
    } else ends = enqueue(step, waits);
    if (step.id !== undefined) finishedBy.set(step.id, ends);
    return ends;
  }

  const lastPlaces = new Map(allIds.map((id, index) => [id, index]));
  const repeated = allIds.find((id, index) => lastPlaces.get(id) !== index);
  if (repeated !== undefined)
    throw refuseAt(steps[0]?.path.slice(0, -1) ?? [], `Two steps have the id "${repeated}". Rename one.`);
  for (const step of steps) visit(step, [], []);
  return { commands, finalHolders: Object.fromEntries(holders) };
}
