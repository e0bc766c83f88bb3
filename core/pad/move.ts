import { join } from 'shlex';
import { findDirectives, isInclusion } from '../bundle/directives';
import { valueOptionOf } from '../build/options';
import { optionWords } from '../build/standard-options';
import type { PadEdit } from '../outcome';
import { folderOf, relativePath, resolvePath } from '../paths';
import { editPad } from './edit';
import { pathsInPad } from './paths';
import { editablePad } from './unchecked';

/** The options as they were written, unless a path in them has to change. */
function moveOptions(options: string, move: (path: string) => string): string {
  const words = optionWords(options) ?? [];
  const moved = [...words];
  for (let index = 0; index < words.length; index++) {
    const { kind, attached } = valueOptionOf(words[index] ?? '') ?? {};
    if (!kind) continue;
    const value = attached || words[++index];
    if (value && (kind === 'I' || kind === 'include')) moved[index] = (attached ? `-${kind}` : '') + move(value);
  }
  return moved.every((word, index) => word === words[index]) ? options : join(moved);
}

/** A pad's text for a new place, naming the same files as before, except those that `renamed` gives new paths. */
export function movePad(text: string, from: string, to: string, renamed: Record<string, string> = {}): string {
  const pad = editablePad(text);
  if (!pad) return text;
  const move = (written: string) => {
    // A pad written on Windows works elsewhere.
    const file = resolvePath(folderOf(from), /^([a-z]:|\\\\)/i.test(written) ? written : written.replaceAll('\\', '/'));
    const staysRight = !renamed[file] && (file === written || folderOf(from) === folderOf(to));
    return staysRight ? written : relativePath(folderOf(to), renamed[file] ?? file);
  };
  const edits = pathsInPad(pad).flatMap(({ at, path }): PadEdit[] =>
    move(path) === path ? [] : [{ path: at, value: move(path) }],
  );
  const options = typeof pad.options === 'string' ? moveOptions(pad.options, move) : undefined;
  if (options !== undefined && options !== pad.options) edits.push({ path: ['options'], value: options });
  return editPad(text, edits);
}

/**
 * For a source that has left a folder, its pad's text with that folder first among the include paths. The source's own
 * includes were looked for there first.
 */
export function keepIncludes(padText: string, padFile: string, sourceText: string, oldFolder: string): string {
  const pad = editablePad(padText);
  const { includePaths = [] } = pad ?? {};
  const path = relativePath(folderOf(padFile), oldFolder);
  const hasIncludes = findDirectives(sourceText).some(({ word, sites }) => isInclusion(word) || sites.length > 0);
  if (!pad || !Array.isArray(includePaths) || !hasIncludes || path === '.' || includePaths[0] === path) return padText;
  return editPad(padText, [
    { path: ['includePaths'], value: [path, ...includePaths.filter((other) => other !== path)] },
  ]);
}
