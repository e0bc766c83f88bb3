// What the source says about a plan's launches.
import { kernelsOf } from '../../../core/run/kernel-code';
import { findStackOverflow } from '../../../core/run/private-memory';
import { usesProgramVariables } from '../../../core/run/program-variables';
import type { Plan } from '../../../core/plan/plan';
import type { DeviceSession } from '../../opencl/session';
import { threadStackBytes } from '../../opencl/system';
import type { Built } from '../build/built';

/** Undefined when the kernels keep nothing between runs, so that there is nothing to reset. */
export const instancesFor = ({ model, instances }: Pick<Built, 'model' | 'instances'>, plan: Plan) =>
  model && usesProgramVariables(model, kernelsOf(plan)) ? instances : undefined;

/** The emulator has no such limit itself, and answers for this machine's CPU. */
export function stackOverflowOf({ model }: Pick<Built, 'model'>, plan: Plan, { type, traits }: DeviceSession) {
  if (!model || (type !== 'CPU' && type !== 'Emulator')) return undefined;
  return findStackOverflow(model, plan, threadStackBytes(), traits.maxGroupSize);
}
