import type { DeviceTraits } from '../device/device';
import type { Json } from '../outcome';
import type { PadBuffer, PadData } from '../pad/schema';
import type { Note } from '../run/report';
import type { ScalarName } from '../types/cl-type';
import type { KernelArg, KernelInfo } from '../types/signature';

/** What the pad and the command line already settle about one launch. A guess must fit it. */
export interface KnownLaunch {
  global?: number[];
  local?: number[];
  offset?: number[];
  /** Scalar arguments by name, and lanes of the others, such as `size.x`. */
  scalars: Record<string, number>;
  /** Shapes of buffer and image arguments, by argument name. */
  shapes: Record<string, number[]>;
}

export type ArgGuess =
  /** A value, `local` or sampler argument, in the notation of a step's `args`. */
  | { kind: 'value'; value: Json }
  | {
      kind: 'buffer';
      shape: number[];
      /** Missing for an output, which starts as zeros. */
      init?: PadData;
      /** Stands in for `init` when a buffer of bytes takes the type that the body casts it to. */
      castInit?: PadData;
      /** For a `void` pointer. */
      type?: string;
      image?: PadBuffer['image'];
    };

export interface LaunchGuess {
  global: number[];
  /** Missing when the kernel works with any group size, so that the driver may pick. */
  local?: number[];
  /** Keeps an unguarded stencil off negative indices. */
  offset?: number[];
  /** What no guess could make right, given what the user set. */
  notes?: Note[];
  /** One for every argument that is not `unsupported`, known or not. */
  args: Record<string, ArgGuess>;
}

type GuessLaunch = (kernel: KernelInfo, known: KnownLaunch, device: DeviceTraits) => LaunchGuess;

/** What a kernel's body does with a pointer argument. Undefined when the body does not say for certain. */
export type ArgUse = (kernel: string, arg: string) => { reads: boolean; writes: boolean } | undefined;

export interface Guesser {
  guess: GuessLaunch;
  /**
   * A guess whose last group is partly filled, with the `sizes` that make it so. Undefined unless the kernel compares a
   * work-item's position with a size that is left to guess.
   */
  guessRagged(...question: Parameters<GuessLaunch>): (LaunchGuess & { sizes: Record<string, number> }) | undefined;
  use: ArgUse;
  /** The scalar types as which the body uses a pointer to bytes. Empty unless one is wider than a byte. */
  casts(kernel: KernelInfo, arg: Extract<KernelArg, { kind: 'buffer' }>): ScalarName[];
}
