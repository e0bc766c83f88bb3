import type { Position } from '../outcome';
import type { SourceFile } from './input';
import type { Token } from './lex';
import type { Macro } from './macro';

export interface Include {
  from: string;
  /** The directive's first line, from 1. */
  line: number;
  name: string;
  /** Missing when the header was not found. */
  path?: string;
  /** A macro gave the name. */
  computed: boolean;
}

/** A name that a conditional tested while it was no macro. */
export interface UndefinedTest {
  name: string;
  position: Position;
  /** It was read as 0, as in `#if N > 4`, rather than asked about with `defined` or `#ifdef`. */
  asValue: boolean;
}

export interface LineRange {
  file: string;
  firstLine: number;
  lastLine: number;
}

export interface Preprocessed {
  /** The expanded code, in runs. A run from an unchanged header is the same array every time. */
  segments: Token[][];
  /** Every file read, by path. */
  files: Map<string, SourceFile>;
  /** The macros in force at the end. */
  macros: Map<string, Macro>;
  /** Every `#define` that took effect, in order. */
  definitions: Macro[];
  undefinedTests: UndefinedTest[];
  /** Lines that conditionals left out every time their file was read. */
  inactive: LineRange[];
  /** In execution order. */
  includes: Include[];
  /** The expanded operand of each `#include` that came to no file name. */
  namelessIncludes: Token[][];
  pragmas: { text: string; position: Position }[];
  /** Each `#error` that was reached. */
  errors: Position[];
  /** Includes or macros went on without end, so part of the unit is missing. */
  truncated: boolean;
  /** Where the unit went over the limit on tokens, and the macro in use there. */
  overflow?: { position: Position; macro?: string };
}
