import { create } from 'zustand';
import type { Json } from '../../core/outcome';
import { changedGuesses, fieldKey } from '../../core/plan/changed-guesses';
import type { FormField } from '../../core/plan/form';
import { useSession } from '../api';

/** What the guesses that the last change moved were before it. */
const useEarlierGuesses = create<ReadonlyMap<string, Json>>(() => new Map());

useSession.subscribe(({ file, form }, before) => {
  // The session keeps an equal form, so a rerun leaves the marks as they are.
  if (file === before.file && form === before.form) return;
  useEarlierGuesses.setState(
    form && before.form && file === before.file ? changedGuesses(before.form, form) : new Map(),
    true,
  );
});

export const useEarlierGuess = (field: FormField): Json | undefined =>
  useEarlierGuesses((earlier) => earlier.get(fieldKey(field)));
