import { parse, type ParseError } from 'jsonc-parser';
import type { Json, PadEdit, PadPath } from '../outcome';
import { editPad } from './edit';
import { padVersion } from './schema';

export type JsonObject = { [key: string]: Json };

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueAt(root: Json | undefined, path: PadPath): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined,
    root,
  );
}

/** What a pad says, unchecked, so that a form can still show and mend a wrong value. Nothing when it cannot be edited. */
export function editablePad(text: string): JsonObject | undefined {
  const errors: ParseError[] = [];
  const pad = parse(text, errors, { allowTrailingComma: true }) as Json | undefined;
  const isNewer = isObject(pad) && typeof pad.version === 'number' && pad.version > padVersion;
  return errors.length === 0 && isObject(pad) && !isNewer ? pad : undefined;
}

/** A seed is skipped where the pad already has a value: it may come from a form that is one edit behind. */
export function editSeededPad(text: string, seed: readonly PadEdit[], edits: readonly PadEdit[]): string {
  const pad = editablePad(text);
  const isNeeded = ({ path, value }: PadEdit) => {
    const present = valueAt(pad, path);
    // A list is replaced when it is empty, and when it holds arguments by position that the form edits by name.
    return present === undefined || (Array.isArray(present) && (present.length === 0 || isObject(value)));
  };
  return editPad(text, [...seed.filter(isNeeded), ...edits]);
}
