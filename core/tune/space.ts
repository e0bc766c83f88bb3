import type { Overrides } from '../contract/job';
import { evaluate, namesIn, type Scope } from '../expr/evaluate';
import { valueText } from '../expr/value';
import { formatCount } from '../format';
import { limits } from '../limits';
import { type PadPath, Refusal } from '../outcome';
import type { PadNumber } from '../pad/schema';
import { reading, refuseAt } from '../plan/refuse';
import { padScope } from '../plan/scope';
import type { Selection } from '../plan/select';
import { isIdentifier, own } from '../text';

export const registerCap = 'nvidia.maxRegisters';

/** A value for each name of a space. */
export type Config = Record<string, PadNumber>;

/** For each name of a space, in order, the index of a value. */
export type Point = readonly number[];

/** A space as the pad writes it, with what its names and conditions refer to. */
export interface SpaceSource {
  space: Record<string, PadNumber[]>;
  where: string[];
  /** Of `tune` in the pad. */
  path: PadPath;
  vars: Selection['vars'];
  defines: Record<string, string>;
  /** What the command line has fixed. */
  fixed: { set: Record<string, string>; defines: Record<string, string> };
}

/** Every combination of the values. Points are made when asked for, so its size costs no memory. */
export class Space {
  readonly names: string[];
  readonly values: PadNumber[][];
  /** Before the conditions. */
  readonly size: number;

  constructor(private readonly source: SpaceSource) {
    const { space, path, fixed } = source;
    this.names = Object.keys(space);
    checkSize(this.names.length, limits.tuneNames, 'names', [...path, 'space']);
    const scope = this.scopeOf({});
    this.values = Object.entries(space).map(([name, values]) => {
      const place = [...path, 'space', name];
      if (name !== registerCap && !isIdentifier(name)) {
        throw refuseAt(place, `"${name}" cannot be tuned. Name a var, a define or ${registerCap}.`);
      }
      checkSize(values.length, limits.tuneValues, `values for ${name}`, place);
      const typed = own(fixed.set, name) ?? own(fixed.defines, name);
      const read = (value: PadNumber) =>
        name === registerCap ? reading(place, () => capOf(value, scope)) : settle(value, scope);
      return [...new Set((typed === undefined ? values : [typed]).map(read))];
    });
    this.size = this.values.reduce((size, { length }) => size * length, 1);
    checkSize(this.size, limits.tunePoints, 'combinations', [...path, 'space']);
  }

  /** The last name changes fastest. */
  pointAt(index: number): Point {
    const digits = this.values.toReversed().map(({ length }) => {
      const digit = index % length;
      index = (index - digit) / length;
      return digit;
    });
    return digits.reverse();
  }

  indexOf(point: Point): number {
    return point.reduce((index, digit, axis) => index * (this.values[axis]?.length ?? 1) + digit, 0);
  }

  configOf(point: Point): Config {
    return Object.fromEntries(this.names.map((name, axis) => [name, this.values[axis]?.[point[axis] ?? 0] ?? 0]));
  }

  pointOf(config: Partial<Config>): Point | undefined {
    const point = this.names.map((name, axis) =>
      (this.values[axis] ?? []).findIndex((value) => String(value) === String(own(config, name))),
    );
    return point.includes(-1) ? undefined : point;
  }

  allows(point: Point): boolean {
    return this.brokenBy(point) === undefined;
  }

  /** The first condition that a point does not meet. */
  brokenBy(point: Point): string | undefined {
    const { where, path } = this.source;
    if (where.length === 0) return undefined;
    const scope = this.scopeOf(this.configOf(point));
    return where.find((condition, index) => !reading([...path, 'where', index], () => evaluate(condition, scope)));
  }

  /** The axes that a condition depends on, directly or through vars. */
  axesOf(condition: string): number[] {
    const names = new Set(namesIn(condition));
    for (const name of names) {
      const value = this.names.includes(name) ? undefined : this.source.vars.get(name)?.value;
      for (const further of namesIn(value ?? 0)) names.add(further);
    }
    return this.names.flatMap((name, axis) => (names.has(name) ? [axis] : []));
  }

  isVar(name: string): boolean {
    return this.source.vars.has(name);
  }

  /** The values that the pad has without tuning, where it has any. */
  get untuned(): Partial<Config> {
    const { vars, defines, fixed } = this.source;
    const written = (name: string) => own(fixed.set, name) ?? vars.get(name)?.value ?? own(defines, name);
    return Object.fromEntries(this.names.map((name) => [name, written(name)]));
  }

  apply<Job extends { overrides?: Overrides }>(job: Job, config: Config): Job {
    const { set, defines } = this.split(config);
    const { overrides = {} } = job;
    return {
      ...job,
      overrides: {
        ...overrides,
        set: { ...without(overrides.set, defines), ...set },
        defines: { ...overrides.defines, ...defines },
        maxRegisters: registerCap in config ? Number(config[registerCap]) : overrides.maxRegisters,
      },
    };
  }

  private split(config: Config) {
    const entries = Object.entries(config).flatMap(([name, value]) =>
      name === registerCap ? [] : [[name, String(value)] as const],
    );
    const part = (isVar: boolean) => Object.fromEntries(entries.filter(([name]) => this.isVar(name) === isVar));
    return { set: part(true), defines: part(false) };
  }

  private scopeOf(config: Config): Scope {
    const { vars, defines, fixed } = this.source;
    const tuned = this.split(config);
    return padScope(vars, { ...fixed.set, ...tuned.set }, { ...defines, ...tuned.defines });
  }
}

const without = (record: Record<string, string> = {}, removed: object) =>
  Object.fromEntries(Object.entries(record).filter(([name]) => !Object.hasOwn(removed, name)));

function checkSize(count: number, limit: number, what: string, path: PadPath): void {
  if (count <= limit) return;
  throw refuseAt(path, `The tuning space has more than ${formatCount(limit)} ${what}, which is the limit. Use fewer.`);
}

/** Zero stands for no cap. */
function capOf(value: PadNumber, scope: Scope): number {
  const cap = Number(evaluate(value, scope));
  if (Number.isInteger(cap) && cap >= 0) return cap;
  throw new Refusal(`it is ${cap}. Use a whole number of registers, or 0 for no cap.`);
}

/** An expression over the pad's vars becomes its value. Other text, such as `float4` or `0.5f`, is for the compiler. */
function settle(value: PadNumber, scope: Scope): PadNumber {
  const asWritten = (text: string) => (String(Number(text)) === text ? Number(text) : text);
  if (typeof value === 'number') return value;
  try {
    return asWritten(namesIn(value).length > 0 ? valueText(evaluate(value, scope)) : value);
  } catch {
    return value;
  }
}

export const configText = (config: Config) =>
  Object.entries(config)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
