import { limits } from '../limits';
import type { PadPath } from '../outcome';
import type { PadStep } from '../pad/schema';
import type { PlannedStep } from './plan';
import { planLaunch } from './plan-launch';
import type { Planning } from './planning';
import { reading, refuseAt } from './refuse';
import { tooManyCommands } from './schedule';
import { type Counters, wholeNumber, withCounters } from './scope';
import { isLaunchStep, type Placed, placeSteps } from './select';

const keysByKind = [
  ['kernel', 'global', 'local', 'offset', 'args', 'bytes', 'flops', 'timed'],
  ['copy'],
  ['swap'],
  ['repeat', 'var', 'steps'],
] as const;

function checkKind({ value: step, path }: Placed<PadStep>): void {
  const [first, second] = keysByKind.flatMap((keys) => keys.find((key) => step[key] !== undefined) ?? []);
  if (second) {
    throw refuseAt(
      [...path, second],
      `A step is a launch, a copy, a swap or a loop, and this one has both "${first}" and "${second}". Split it in two.`,
    );
  }
  if (keysByKind[3].some((key) => key === first) && (step.repeat === undefined || !step.steps)) {
    throw refuseAt(path, 'A loop needs both "repeat" and "steps".');
  }
}

export function planSteps(planning: Planning): PlannedStep[] {
  let planned = 0;
  const spend = (path: PadPath) => {
    if (++planned > 2 * limits.commands) throw tooManyCommands(path);
  };
  function plan(placed: Placed<PadStep>, counters: Counters): PlannedStep {
    const { value: step, path } = placed;
    spend(path);
    checkKind(placed);
    if (isLaunchStep(step)) return planLaunch(placed, counters, planning);
    const base = { path, id: step.id, after: step.after ?? [] };
    if (step.copy) return { ...base, kind: 'copy', from: step.copy[0], to: step.copy[1] };
    if (step.swap) return { ...base, kind: 'swap', buffers: step.swap };

    const scope = withCounters(planning.scope, counters);
    const count = reading([...path, 'repeat'], () => wholeNumber(step.repeat ?? 0, scope, 0));
    planning.resolved.note([...path, 'repeat'], count);
    if (count > limits.commands) throw tooManyCommands([...path, 'repeat']);
    const inner = placeSteps(step.steps, path);
    // A loop that never turns is still planned once, so that its buffers exist.
    const bodies = Array.from({ length: step.var === undefined ? 1 : Math.max(1, count) }, (_, turn) => {
      if (inner.length === 0) spend(path);
      const turnCounters = step.var === undefined ? counters : new Map(counters).set(step.var, BigInt(turn));
      return inner.map((each) => plan(each, turnCounters));
    });
    return { ...base, kind: 'repeat', count, bodies };
  }
  return planning.selection.steps.map((step) => plan(step, new Map()));
}
