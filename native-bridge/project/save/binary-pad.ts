// The pad that is written beside a saved binary.
import { dirname, relative, sep } from 'node:path';
import type { EmittedProgram } from '../../../core/contract/workbench';
import type { Json } from '../../../core/outcome';
import { editPad, newPadText } from '../../../core/pad/edit';
import { fileName, padSuffix } from '../../../core/pad/names';
import { parsePad } from '../../../core/pad/parse';
import { pathsInPad } from '../../../core/pad/paths';
import type { Pad } from '../../../core/pad/schema';
import { digest } from '../../common/program/digest';
import { resolveFrom } from '../../common/program/project';

const launchKeys = ['nvidia', 'vars', 'buffers', 'steps', 'queue', 'launches'] as const;

const launchDigest = (pad: Pad) => digest(JSON.stringify(launchKeys.map((key) => pad[key] ?? null)));

const withKeys = (text: string, values: Record<string, unknown>) =>
  editPad(
    text,
    Object.entries(values).map(([key, value]) => ({ path: [key], value: value as Json })),
  );

/** With the source's launches, whose data files are found from the new folder. */
function withLaunches(text: string, launches: NonNullable<EmittedProgram['launches']>, from: string, to: string) {
  const moved = pathsInPad(launches).map(({ at, path }) => ({
    path: at,
    value: relative(to, resolveFrom(from, path)).replaceAll(sep, '/'),
  }));
  return editPad(withKeys(text, Object.fromEntries(launchKeys.map((key) => [key, launches[key]]))), moved);
}

/** An earlier pad keeps its comments, and its launch settings unless they are still those that CLPad wrote. */
export function binaryPadText(path: string, { facts, launches }: EmittedProgram, sourcePad: string, earlier?: string) {
  const padFile = path + padSuffix;
  const text = withKeys(earlier ?? newPadText(path), { sources: undefined, binary: fileName(path), ...facts });
  if (!launches) return { text, keptLaunches: false };
  const renewed = withLaunches(text, launches, dirname(sourcePad), dirname(path));
  const [before, savedLaunches] = [parsePad(padFile, text), launchDigest(parsePad(padFile, renewed))];
  const isEdited =
    launchKeys.some((key) => before[key] !== undefined) &&
    ![before.savedLaunches, savedLaunches].includes(launchDigest(before));
  // Saved over itself, a binary's launches come from this very pad, and stay its user's.
  const isOwn = isEdited || (sourcePad === padFile && before.savedLaunches !== launchDigest(before));
  return { text: isOwn ? text : withKeys(renewed, { savedLaunches }), keptLaunches: isEdited };
}
