import { evaluate, evaluateInteger, type Scope, type Value } from '../expr/evaluate';
import { type PadPath, Refusal } from '../outcome';
import type { PadNumber } from '../pad/schema';
import { own } from '../text';
import { reading, refuseAt } from './refuse';
import type { Placed, Selection } from './select';

const maxChain = 100;

/** Vars, then numeric defines. Each is worked out when first needed, so they may refer to each other in any order. */
export function padScope(vars: Selection['vars'], set: Record<string, string>, defines: Record<string, string>): Scope {
  const values = new Map<string, Value>();
  const chain: string[] = [];
  const sourceOf = (name: string): (Placed<PadNumber> & { label?: string }) | undefined => {
    const [typed, defined] = [own(set, name), own(defines, name)];
    if (typed !== undefined) return { value: typed, path: [], label: `--set ${name}` };
    return vars.get(name) ?? (defined === undefined ? undefined : { value: defined, path: ['defines', name] });
  };
  const scope: Scope = (name) => {
    const source = values.has(name) ? undefined : sourceOf(name);
    if (source) {
      if (chain.includes(name)) {
        throw refuseAt(
          source.path,
          `${name} depends on itself (${[...chain, name].join(' → ')}). Give one of them a number.`,
        );
      }
      if (chain.length >= maxChain)
        throw refuseAt(source.path, `Vars depend on each other more than ${maxChain} deep.`);
      chain.push(name);
      try {
        values.set(
          name,
          reading(source.path, () => evaluate(source.value, scope), source.label),
        );
      } finally {
        chain.pop();
      }
    }
    return values.get(name);
  };
  return scope;
}

/** The counters of the loops around a step. */
export type Counters = ReadonlyMap<string, bigint>;

export const withCounters =
  (scope: Scope, counters: Counters): Scope =>
  (name) =>
    counters.get(name) ?? scope(name);

/** A count or a size. */
export function wholeNumber(source: PadNumber, scope: Scope, least: 0 | 1): number {
  const value = evaluateInteger(source, scope);
  const shown = String(source) === String(value) ? `it is ${value}` : `"${source}" is ${value}`;
  if (value < least) throw new Refusal(`${shown}, and must be at least ${least}.`);
  if (value > Number.MAX_SAFE_INTEGER) throw new Refusal(`${shown}, which is too large for any device.`);
  return Number(value);
}

export const wholeNumbers = (
  sources: readonly PadNumber[],
  path: PadPath,
  scope: Scope,
  least: 0 | 1,
  label?: string,
) => sources.map((source, index) => reading([...path, index], () => wholeNumber(source, scope, least), label));
