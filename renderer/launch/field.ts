import type { Json, PadEdit } from '../../core/outcome';
import type { FormField } from '../../core/plan/form';
import { concerns } from '../../core/form/launch-edits';
import { type JsonObject, valueAt } from '../../core/pad/unchecked';
import { launchProblemOf } from '../../core/session/problems';
import { applyPadEdits, type Session, usePad, useSession } from '../api';
import { useEarlierGuess } from './changed-guesses';

/** Why the launch cannot run, when that is the pad's doing. */
export function launchFailure({ report }: Session) {
  if (!report || report.status === 'ok') return report && launchProblemOf(report);
  return report.status === 'invalid-input' || report.status === 'launch-failed' ? report : undefined;
}

export function editLaunch(edits: PadEdit[], seed: readonly PadEdit[] = [], continuous = false): void {
  void applyPadEdits(edits, { seed: [...(useSession.getState().form?.seed ?? []), ...seed], continuous });
}

export interface Field {
  /** What the pad says now, which may be newer than the form. */
  written?: Json;
  resolved?: Json;
  /** What is written, or else what a run would use. */
  value?: Json;
  isGuess: boolean;
  /** What the guess was, if the last change moved it. */
  was?: Json;
  isInvalid: boolean;
  /** No value takes the setting out of the pad. */
  set: (value: Json | undefined, continuous?: boolean) => void;
  /** Missing when there is nothing to take out. */
  reset?: () => void;
}

export function useField(formField: FormField, seed?: readonly PadEdit[]): Field {
  const { path, resolved, guessed, written: described } = formField;
  const was = useEarlierGuess(formField);
  // An argument that the pad gives by position is not at its path until the first edit.
  const written = usePad(({ pad }) =>
    Array.isArray(valueAt(pad as JsonObject | undefined, path.slice(0, -1)))
      ? described
      : valueAt(pad as JsonObject | undefined, path),
  );
  const isInvalid = useSession((session) => concerns(launchFailure(session)?.padPath, path));
  const set: Field['set'] = (value, continuous) => {
    if (value !== undefined || written !== undefined) editLaunch([{ path, value }], seed, continuous);
  };
  return {
    written,
    resolved,
    value: written === undefined ? resolved : written,
    isGuess: guessed && written === undefined,
    was: written === undefined ? was : undefined,
    isInvalid,
    set,
    reset: written !== undefined ? () => set(undefined) : undefined,
  };
}
