// Which buffers a run is judged by. Commands name a buffer as it was called when the run began, and outputs go by
// the names that the last swap left.
import { type Plan, type PlannedBuffer, touchesOf, writtenBuffers } from '../plan/plan';

export const holderOf = ({ finalHolders }: Plan, { name }: PlannedBuffer) => finalHolders[name] ?? name;

/** Every buffer that the run may write, unless the pad marks it as scratch. */
export function outputsOf(plan: Plan): PlannedBuffer[] {
  const written = writtenBuffers(plan);
  return plan.buffers.filter((buffer) => !buffer.scratch && written.has(holderOf(plan, buffer)));
}

/**
 * The outputs that every configuration must get right. One that a step reads after its last write only passes values
 * on, and may be laid out differently. What a loop's last turn leaves for a next one is read by no step.
 */
export function finalOutputsOf(plan: Plan): PlannedBuffer[] {
  const unread = new Set<string>();
  for (const touches of plan.commands.map(touchesOf)) {
    for (const { buffer, reads } of touches) if (reads) unread.delete(buffer);
    for (const { buffer, writes } of touches) if (writes) unread.add(buffer);
  }
  return outputsOf(plan).filter((buffer) => buffer.expect || unread.has(holderOf(plan, buffer)));
}

/** The buffers whose initial data the run may read. */
export function inputsOf({ buffers, commands }: Plan): PlannedBuffer[] {
  const isReadFirst = new Map<string, boolean>();
  for (const touches of commands.map(touchesOf)) {
    const fresh = touches.filter(({ buffer, reads, writes }) => (reads || writes) && !isReadFirst.has(buffer));
    for (const { buffer, reads } of fresh) isReadFirst.set(buffer, reads || !!isReadFirst.get(buffer));
  }
  return buffers.filter(({ name }) => isReadFirst.get(name));
}
