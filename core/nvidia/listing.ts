export type AssemblyLanguage = 'ptx' | 'sass';

export interface SourceLine {
  file: string;
  line: number;
}

/** Memory spaces have OpenCL's names: `local` is NVIDIA's shared memory, and `private` is NVIDIA's local memory. */
export const categoryNames = {
  float: 'Float',
  double: 'Double',
  integer: 'Integer and logic',
  special: 'Division and special functions',
  convert: 'Conversion',
  global: 'Global memory',
  local: 'Local memory',
  private: 'Private memory',
  constant: 'Constants and arguments',
  image: 'Images',
  barrier: 'Barriers and fences',
  control: 'Control flow',
  move: 'Moves and other',
} as const;

export type Category = keyof typeof categoryNames;

/** Costs that are worth a mark beside the source line. */
export const markNames = {
  global: 'global memory',
  local: 'local memory',
  private: 'private memory',
  spill: 'register spills',
  barrier: 'barriers',
  double: 'double precision',
  division: 'slow division',
} as const;

export type Mark = keyof typeof markNames;

export interface Operation {
  /** With its modifiers: `ld.global.f32`, `LDG.E.64`. */
  opcode: string;
  category: Category;
  marks: Mark[];
}

export interface ListingLine {
  text: string;
  /** `code` is what makes instructions readable: a function's header, its variables, the rest of a long call. */
  kind: 'instruction' | 'label' | 'code' | 'noise';
  /** The line that produced it, then each call that it was inlined into. */
  origins?: SourceLine[];
  operation?: Operation;
  /** The instruction's text after the opcode. */
  operands?: string;
  label?: string;
  /** General registers that hold a value at this instruction. */
  liveRegisters?: number;
  /** Its function reaches an unresolved call, so no count includes it. */
  isUncounted?: boolean;
}

export interface ListingFunction {
  name: string;
  isKernel: boolean;
  lines: ListingLine[];
  /** The index of its first line in the listing. */
  start: number;
  /** Where the source defines it. */
  origin?: SourceLine;
  calls: Set<string>;
}

/** Holds every line of the text, recognised or not. */
export interface Listing {
  language: AssemblyLanguage;
  lines: ListingLine[];
  functions: ListingFunction[];
}

const markOfCategory: Partial<Record<Category, Mark>> = {
  global: 'global',
  image: 'global',
  local: 'local',
  private: 'private',
  barrier: 'barrier',
  double: 'double',
};

export function operationOf(
  opcode: string,
  category: Category,
  also: { double: boolean; division: boolean },
): Operation {
  const marks = [markOfCategory[category], also.double && 'double', also.division && 'division'] as const;
  return { opcode, category, marks: [...new Set(marks)].filter((mark) => typeof mark === 'string') };
}

/** Turns `{ float: 'add mul' }` into a map from each word to its key. */
export function byWord<Key extends string>(words: Partial<Record<Key, string>>): Map<string, Key> {
  const entries = Object.entries(words) as [Key, string][];
  return new Map(entries.flatMap(([key, list]) => list.split(' ').map((word) => [word, key] as const)));
}

/** A kernel and every function that it can reach, the kernel first. */
export function functionsOf(listing: Listing, kernel: string): ListingFunction[] {
  const byName = new Map(listing.functions.map((entry) => [entry.name, entry]));
  const names = new Set([kernel]);
  for (const name of names) byName.get(name)?.calls.forEach((callee) => names.add(callee));
  return [...names].flatMap((name) => byName.get(name) ?? []);
}

export const linesOf = (listing: Listing, kernel: string) => functionsOf(listing, kernel).flatMap(({ lines }) => lines);
