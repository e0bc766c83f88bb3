import { emptyScope, evaluate } from '../expr/evaluate';
import { Refusal } from '../outcome';
import type { LaunchForm } from '../plan/form';

const mostSweepValues = 200;

/** `1, 2, 5` lists values, `64..4096` doubles, and `100..500:100` adds a step. */
export function parseSweepValues(text: string): number[] {
  const refuse = (problem: string) =>
    new Refusal(`The sweep "${text}" ${problem}. Write 1,2,5 or 64..4096 (doubling) or 100..500:100.`);
  const numberIn = (part: string) => {
    const value = /^[\s\d.xa-f+*<()-]+$/i.test(part) ? Number(evaluate(part, emptyScope)) : NaN;
    if (!Number.isFinite(value)) throw refuse(`has "${part.trim()}" where a number belongs`);
    return value;
  };
  const values: number[] = [];
  const add = (value: number) => {
    if (values.push(value) > mostSweepValues) throw refuse(`has more than ${mostSweepValues} values`);
  };
  for (const part of text.split(',')) {
    const [, from, to = '', by] = /^(.+?)\.\.([^:]+)(?::(.+))?$/.exec(part) ?? [];
    const [first, last] = from === undefined ? [numberIn(part), numberIn(part)] : [numberIn(from), numberIn(to)];
    const step = by === undefined ? undefined : numberIn(by);
    if (last < first || (last > first && (step ?? first) <= 0)) throw refuse('never reaches its end');
    const at = (index: number) => (step ? Number((first + index * step).toPrecision(15)) : first * 2 ** index);
    add(first);
    for (let index = 1; last > first && at(index) <= last; index++) add(at(index));
  }
  return [...new Set(values)];
}

/** What a launch offers to sweep, each with its present value: vars, then scalar arguments that no var sets. */
export function sweepableIn({ vars, steps }: LaunchForm): Map<string, number> {
  const args = steps.flatMap((step) => (step.kind === 'launch' ? step.args : []));
  const named = [
    ...vars,
    ...args.flatMap(({ arg, field }) => (arg.kind === 'value' ? [{ name: arg.name, field }] : [])),
  ];
  const found = new Map<string, number>();
  for (const { name, field } of named)
    if (typeof field.resolved === 'number' && !found.has(name)) found.set(name, field.resolved);
  return found;
}

/** Doublings that end at the present value. */
export function usualSweep(value: number): string {
  let first = value;
  while (first > value / 32 && first % 2 === 0 && first > 16) first /= 2;
  return first < value ? `${first}..${value}` : `${value}..${value * 8}`;
}
