import type { Json, PadEdit, PadPath } from '../outcome';
import type { KernelArg } from '../types/signature';

/** One editable value of a launch. An edit sets `path` in the pad; removing it brings the guess back. */
export interface FormField {
  path: PadPath;
  /** What the pad says. */
  written?: Json;
  /** What a run would use, in the pad's own notation. Missing while the launch cannot be planned. */
  resolved?: Json;
  guessed: boolean;
}

export interface FormArg {
  arg: KernelArg;
  field: FormField;
}

export interface FormLaunchStep {
  kind: 'launch';
  /** How many loops enclose the step. */
  depth: number;
  kernel: string;
  global: FormField;
  local: FormField;
  offset: FormField;
  args: FormArg[];
}

export type FormStep = FormLaunchStep | { kind: 'copy' | 'swap' | 'repeat'; depth: number; field: FormField };

export interface FormBuffer {
  name: string;
  type: FormField;
  shape: FormField;
  init: FormField;
  expect: FormField;
  /** Present for images. */
  image?: FormField;
  /**
   * Edits to apply before the first edit of this buffer. Declaring a guessed buffer would otherwise turn
   * its guessed data into zeros.
   */
  seed: PadEdit[];
}

/** A launch as the window shows it. It exists whenever the pad parses and the program builds. */
export interface LaunchForm {
  /** Named launches in the pad, and the one in use. */
  launches: string[];
  launch?: string;
  /** Where the launch in use lives in the pad: the top level, or under `launches`. */
  home: PadPath;
  /** Edits to apply before any other, while the pad does not yet hold this launch's steps. */
  seed: PadEdit[];
  vars: { name: string; field: FormField }[];
  buffers: FormBuffer[];
  steps: FormStep[];
}
