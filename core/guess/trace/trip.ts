import type { Statement } from '../../source/ast';
import { truthOf } from './compare';
import { constant } from './form';
import { type Machine, mergeStates, type State } from './machine';
import { fromGroup, overlaps, type Sources } from './sources';

export type Loop = Extract<Statement, { kind: 'for' | 'while' | 'do' }>;

/** Runs the test and one trip. The machine is left where the next trip starts. */
export function runTrip(machine: Machine, loop: Loop, exits: (State | undefined)[], testsFirst = true): Sources {
  const { frame } = machine;
  const { breaks, continues } = frame;
  const test = loop.condition && testsFirst ? truthOf(machine, machine.evaluate(loop.condition)) : constant(1);
  exits.push(machine.fork(machine.factsIf(test, false)));
  const facts = machine.factsIf(test, true);
  machine.resume(facts && { values: machine.values, facts });
  [frame.breaks, frame.continues] = [[], []];
  const { isUnderGroupTest } = machine;
  machine.isUnderGroupTest ||= overlaps(test.sources, fromGroup);
  machine.execute(loop.body);
  machine.isUnderGroupTest = isUnderGroupTest;
  machine.resume(mergeStates([machine.leave(), ...frame.continues]));
  if (loop.kind === 'for' && loop.step && machine.isReached) machine.evaluate(loop.step);
  exits.push(...frame.breaks);
  [frame.breaks, frame.continues] = [breaks, continues];
  return test.sources;
}
