import { changedBy } from '../syntax';
import { runLoop, type Loop } from './loops';
import type { Machine } from './machine';
import { contentsOf, remember } from './memory';

/** Memory only gathers a range of values, so a counter that lives there is followed as a variable while its loop runs. */
export function runCountedLoop(machine: Machine, loop: Extract<Loop, { kind: 'for' }>): void {
  const counters = (loop.step ? changedBy(loop.step) : []).flatMap((name) => {
    const variable = machine.frame.names.get(name);
    const home = variable && machine.values.get(variable);
    if (!variable || home?.kind !== 'stored') return [];
    const { place } = home;
    return place.kind === 'memory' && place.type.kind === 'numeric' ? { variable, home, place } : [];
  });
  for (const { variable, place } of counters) machine.values.set(variable, contentsOf(machine, place));
  runLoop(machine, loop);
  for (const { variable, home, place } of counters) {
    const last = machine.values.get(variable);
    if (!last) continue;
    remember(machine, place, last);
    machine.values.set(variable, home);
  }
}
