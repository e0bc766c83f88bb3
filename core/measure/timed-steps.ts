import { Refusal } from '../outcome';
import { type Command, type LaunchStep, type Plan, touchesOf } from '../plan/plan';

/** A step of the pad, with every launch that it makes in one run. */
export interface TimedStep {
  launches: LaunchStep[];
  /** Their places among the plan's commands. */
  indices: number[];
}

const isTimed = (command: Command): command is Command & LaunchStep => command.kind === 'launch' && command.timed;

export function timedSteps({ commands }: Plan): TimedStep[] {
  const steps = new Map<string, TimedStep>();
  commands.forEach((command, index) => {
    if (!isTimed(command)) return;
    const key = command.path.join('\0');
    const step = steps.get(key) ?? { launches: [], indices: [] };
    step.launches.push(command);
    step.indices.push(index);
    steps.set(key, step);
  });
  if (steps.size === 0) throw new Refusal('No step is timed. Remove "timed": false from the launch to measure.');
  return [...steps.values()];
}

/** The plan without the commands that no timed launch depends on, such as a slow reference kernel. */
export function timedPart(plan: Plan): Plan {
  if (plan.outOfOrder) return plan;
  const needed = new Set<string>();
  const commands = plan.commands.toReversed().filter((command) => {
    const touches = touchesOf(command);
    const isKept = isTimed(command) || touches.some(({ buffer, writes }) => writes && needed.has(buffer));
    if (isKept) for (const { buffer } of touches) needed.add(buffer);
    return isKept;
  });
  // The queue keeps the order by itself.
  return { ...plan, commands: commands.reverse().map((command) => ({ ...command, waitsFor: [] })) };
}

/** A buffer that is only ever written cannot affect a time, except that restoring it would disturb the caches. */
export function needsRestoring({ buffers, commands, finalHolders }: Plan) {
  const read = new Set(commands.flatMap(touchesOf).flatMap(({ buffer, reads }) => (reads ? [buffer] : [])));
  return buffers.filter(({ name }) => read.has(name) || (finalHolders[name] ?? name) !== name);
}
