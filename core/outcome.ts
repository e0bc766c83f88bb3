/** A place in a user's file. Lines and columns count from 1, and columns count characters (code points). */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Keys and indices that lead to a value inside a pad. */
export type PadPath = (string | number)[];

/** Sets a value in a pad, or removes it when there is none. */
export interface PadEdit {
  path: PadPath;
  value?: Json;
}

/** Replaces the text from a position up to, and not including, an end. */
export interface TextEdit extends Position {
  endLine: number;
  endColumn: number;
  text: string;
}

/** A remedy that the user can accept with one click. */
export interface Fix {
  title: string;
  padEdits?: PadEdit[];
  textEdits?: TextEdit[];
}

export type FailureStatus =
  | 'invalid-input'
  | 'no-device'
  | 'unavailable'
  | 'build-failed'
  | 'launch-failed'
  | 'wrong-result'
  | 'findings'
  /** A check found nothing, and did not cover every group. */
  | 'incomplete'
  | 'crashed'
  | 'timeout'
  /** Stopped by the user, or overtaken by a newer request. */
  | 'cancelled';

export interface Failure extends Partial<Position> {
  status: FailureStatus;
  /** Names the cause and the remedy. */
  message: string;
  padPath?: PadPath;
  fixes?: Fix[];
  /** An outside program that was not found, and a command that installs it. */
  missingTool?: { name: string; command: string };
  /** A kernel crashed by touching memory that is not there. */
  isMemoryFault?: boolean;
}

export type Outcome<T = object> = ({ status: 'ok' } & T) | Failure;

/** Carries an expected failure from deep inside a stage to its edge, where `attempt` makes it a value again. */
export class Refusal extends Error {
  readonly failure: Failure;

  constructor(message: string, details: Partial<Omit<Failure, 'message'>> = {}) {
    super(message);
    this.failure = { status: 'invalid-input', ...details, message };
  }

  static of(failure: Failure): Refusal {
    return new Refusal(failure.message, failure);
  }
}

/** The failure that an error stands for. Any other error is a bug, and is thrown again. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return error.failure;
  throw error;
}

export async function attempt<T extends object>(stage: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { status: 'ok', ...(await stage()) };
  } catch (error) {
    return failureOf(error);
  }
}
