// Which launch and work-item a request means.
import type { DebugRequest } from '../../contract/debug';
import { plural } from '../../format';
import { threeOf } from '../../numbers';
import { Refusal } from '../../outcome';
import type { RecordedLaunch } from '../../record/layout';
import { codeOf } from '../../run/kernel-code';
import type { ProgramModel } from '../../source/model';
import type { Watch } from '../question/watches';
import type { DebugLaunch, DebugStep } from '../result';

export const debugLaunch = ({ kernel, global, local, offset }: RecordedLaunch, index: number): DebugLaunch => ({
  index,
  kernel,
  rank: global.length,
  global: threeOf(global, 1),
  local: threeOf(local, 1),
  offset: threeOf(offset, 0),
});

export function stepsOf(launches: RecordedLaunch[]): DebugStep[] {
  const steps = new Map<string, DebugStep>();
  launches.forEach(({ path, kernel, id }, index) => {
    const step = steps.get(path.join()) ?? { kernel, id, launches: [] };
    steps.set(path.join(), step);
    step.launches.push(index);
  });
  return [...steps.values()];
}

export const canReach = (model: ProgramModel, { kernel }: { kernel: string }, { places }: Watch) =>
  codeOf(model, [kernel]).some(({ definition }) => places.some((place) => place.definition === definition));

/** The launch that a request names, if it names one. */
export function askedLaunch(
  launches: RecordedLaunch[],
  { launch, kernel, orNearest }: DebugRequest,
): number | undefined {
  if (launches.length === 0) throw new Refusal('The pad launches no kernel, so there is nothing to debug.');
  if (launch === undefined) {
    const first = launches.findIndex((each) => each.kernel === kernel);
    return first < 0 ? undefined : first;
  }
  if (launch < launches.length || orNearest) return Math.min(launch, launches.length - 1);
  throw new Refusal(
    `There is no launch ${launch}. The pad makes ${plural(launches.length, 'launch', 'launches')}, counted from 0.`,
  );
}

/** A reference kernel is seldom the one to debug. */
export const usualLaunch = (launches: RecordedLaunch[], suits: (launch: RecordedLaunch) => boolean = () => true) =>
  [launches.findIndex((each) => each.timed && suits(each)), launches.findIndex(suits)].find((index) => index >= 0);
