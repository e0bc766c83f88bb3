import type { DeviceTraits } from '../device/device';
import type { KnownLaunch } from '../plan/guess';
import type { KernelInfo } from '../types/signature';
import type { Data, DataInput, ScalarInput } from './inputs';
import type { Role } from './names';
import { type Sources, unionOf } from './trace/sources';
import type { Geometry, Mode, Trace } from './trace/trace';

/** The values that one launch gives to everything. */
export interface Settings {
  geometry: Geometry;
  /** The size of the work along each axis, which images take too. */
  sides: number[];
  numbers: Map<ScalarInput, number>;
  data: Map<DataInput, Data>;
}

/** Says what launches of one kernel would do. */
export interface Observer {
  observe(settings: Settings, mode: Mode, known: KnownLaunch): Trace;
  /** Starts an allowance of steps for one search, and gives a test of whether it is spent. */
  allowance(): () => boolean;
}

/** What a kernel's barriers are there to order. */
export type Barriers = 'none' | 'local' | 'global';

/** What stays the same while the values for one launch are sought. */
export interface Problem {
  kernel: KernelInfo;
  known: KnownLaunch;
  device: DeviceTraits;
  numbers: ScalarInput[];
  buffers: DataInput[];
  /** For integers only. */
  roles: Map<ScalarInput, Role>;
  survey: Trace;
  dimensions: number;
  observer: Observer;
  barriers(): Barriers;
}

/** A record by argument name. It has no prototype, since an argument may be called `constructor`. */
export function byName<T>(entries: [string, T][] = []): Record<string, T> {
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

export function inputsWithRole({ roles }: Problem, ...wanted: Role[]): ScalarInput[] {
  return [...roles].flatMap(([input, role]) => (wanted.includes(role) ? input : []));
}

export function sourcesWithRole(problem: Problem, ...wanted: Role[]): Sources {
  return unionOf(inputsWithRole(problem, ...wanted).map(({ source }) => source));
}

/** The problem as if the user had set these values too. */
export function withScalars(problem: Problem, values: ReadonlyMap<ScalarInput, number>): Problem {
  const added = [...values].map(([{ name }, value]): [string, number] => [name, value]);
  const scalars = byName([...Object.entries(problem.known.scalars), ...added]);
  return { ...problem, known: { ...problem.known, scalars } };
}

/** The problem as if the user had not set these inputs. */
export function withoutScalars(problem: Problem, inputs: readonly ScalarInput[]): Problem {
  const kept = Object.entries(problem.known.scalars).filter(([name]) => !inputs.some((input) => input.name === name));
  return { ...problem, known: { ...problem.known, scalars: byName(kept) } };
}

/** What the search has decided. Everything else follows from it by rule. */
export interface Choice {
  /** The default for every extent. */
  extent: number;
  numbers: ReadonlyMap<ScalarInput, number>;
  data: ReadonlyMap<DataInput, Data>;
  /** By axis: its size where no argument gives it, and how many elements one work-item covers. */
  sides: (number | undefined)[];
  elementsPerItem: number[];
  local?: number[];
  offset?: number[];
  /** Takes no range from the body's guards, as when the whole of a fixed range would take too long. */
  isPartial?: boolean;
}

/** A whole launch, made from a choice, with what the kernel would do in it. */
export interface Proposal extends Settings {
  choice: Choice;
  /** The work-items that the values call for, before any rounding and whatever the user set. */
  wanted: number[];
  isGuarded: boolean[];
  trace: Trace;
}
