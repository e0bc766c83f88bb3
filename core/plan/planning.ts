import type { Overrides } from '../contract/job';
import type { DeviceTraits } from '../device/device';
import type { Scope } from '../expr/evaluate';
import type { Note } from '../run/report';
import type { KernelInfo } from '../types/signature';
import type { BufferTable } from './buffer-table';
import type { Guesser, LaunchGuess } from './guess';
import type { ResolvedValues } from './resolved';
import type { Selection } from './select';

/** What the parts of the planner share while one plan is made. */
export interface Planning {
  selection: Selection;
  overrides: Overrides;
  kernels: readonly KernelInfo[];
  device: DeviceTraits;
  guesser: Guesser;
  /** The language version may allow a last group that is smaller. Only the driver knows. */
  mayHaveUnevenGroups: boolean;
  scope: Scope;
  resolvePath(this: void, relative: string): string;
  /** Whether another launch or kernel may be what a buffer is declared for. */
  hasOtherUsers(buffer: string): boolean;
  table: BufferTable;
  resolved: ResolvedValues;
  /** By step, so that a loop guesses once. */
  guesses: Map<string, LaunchGuess>;
  /** Names from `--set` that something has used. */
  usedSettings: Set<string>;
  notes: Note[];
}

/** Adds a note once, however many turns of a loop give it. */
export function addNote({ notes }: Pick<Planning, 'notes'>, note: Note): void {
  if (!notes.some(({ message }) => message === note.message)) notes.push(note);
}
