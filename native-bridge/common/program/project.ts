import { dirname, resolve } from 'node:path';
import { type BuildOptions, parseOptions } from '../../../core/build/options';
import { type Bundle, type Texts, textsOf } from '../../../core/bundle/bundle';
import type { BundledJob, Overrides } from '../../../core/contract/job';
import { limits } from '../../../core/limits';
import { Refusal } from '../../../core/outcome';
import { newPadText } from '../../../core/pad/edit';
import { extensionOf, fileKind, fileName, padFileOf, padSuffix, sourceExtensions } from '../../../core/pad/names';
import { parsePad } from '../../../core/pad/parse';
import type { Pad } from '../../../core/pad/schema';
import { isIdentifier } from '../../../core/text';

/** A pad with the job's overrides applied to its build, and every path absolute. */
export interface Project {
  padFile: string;
  padText: string;
  /** Whether the pad is a file or an editor's text, rather than the default one. */
  hasPad: boolean;
  pad: Pad;
  overrides: Overrides;
  sources: string[];
  binary?: string;
  libraries: string[];
  prelude: string[];
  includePaths: string[];
  /** `NAME` or `NAME(parameters)`, and its replacement. */
  defines: Record<string, string>;
  /** The user's own options, checked against what is allowed. */
  flags: string[];
  texts: Texts;
  resolvePath(this: void, relative: string): string;
}

/** A pad written on Windows works elsewhere. */
export const resolveFrom = (folder: string, path: string) => resolve(folder, path.replaceAll('\\', '/'));

/** A binary may be saved under any name. Then only its pad, which has its full name, tells it from a source. */
export const findPadFile = (file: string, texts: Texts) =>
  !sourceExtensions.includes(extensionOf(file)) && texts.has(file + padSuffix) ? file + padSuffix : padFileOf(file);

/** The places where `#include "name"` is looked for, in order. `source` is the unit's own file. */
export const includeCandidates = ({ includePaths }: Project, name: string, from: string, source: string) =>
  [dirname(from), ...includePaths, dirname(source)].map((folder) => resolveFrom(folder, name));

export type BundledProject = Project & { bundle: Bundle };

export const loadProject = ({ bundle, overrides }: BundledJob): BundledProject => ({
  ...readProject(bundle.file, textsOf(bundle), overrides),
  bundle,
});

export function readProject(file: string, texts: Texts, overrides: Overrides = {}): Project {
  const padFile = findPadFile(file, texts);
  const hasPad = padFile === file || texts.has(padFile);
  const padText = hasPad ? texts.read(padFile, limits.padBytes) : newPadText(file);
  const pad = parsePad(padFile, padText);

  const resolvePath = (path: string) =>
    !hasPad && path === fileName(file) ? file : resolveFrom(dirname(padFile), path);
  const resolveAll = (...lists: (string[] | undefined)[]) => lists.flatMap((list) => list ?? []).map(resolvePath);
  const written = parseOptions(pad.options ?? '');
  const added = parseOptions(overrides.options ?? '');
  // Paths on a command line are relative to where it was typed.
  const typed = (paths: string[]) => paths.map((path) => resolve(overrides.folder ?? dirname(padFile), path));

  const project: Project = {
    padFile,
    padText,
    hasPad,
    pad,
    overrides,
    texts,
    resolvePath,
    sources: [...new Set(resolveAll(pad.sources))],
    binary: pad.binary === undefined ? undefined : resolvePath(pad.binary),
    libraries: resolveAll(pad.libraries),
    prelude: [...resolveAll(pad.prelude, written.prelude), ...typed(added.prelude)],
    includePaths: [
      ...typed([...(overrides.includePaths ?? []), ...added.includePaths]),
      ...resolveAll(pad.includePaths, written.includePaths),
    ],
    defines: mergeDefines([...listed(pad.defines), ...written.defines, ...added.defines, ...listed(overrides.defines)]),
    flags: [...written.flags, ...added.flags],
  };
  if (padFile !== file && ![project.binary, ...project.sources, ...project.prelude].includes(file)) {
    const key = fileKind(file) === 'binary' ? 'binary' : 'sources';
    const name = fileName(file);
    throw new Refusal(
      `${fileName(padFile)} holds the settings for ${name}, but does not name it. Put ${name} in "${key}", or open the pad itself.`,
      {
        file: padFile,
        fixes: [
          { title: `Use this pad for ${name}`, padEdits: [{ path: [key], value: key === 'binary' ? name : [name] }] },
        ],
      },
    );
  }
  const [macro] = [...Object.keys(overrides.defines ?? {}), ...added.defines.map(({ name }) => name)];
  if (project.binary !== undefined && macro !== undefined) {
    throw new Refusal(
      `${fileName(project.binary)} is already compiled, so defining ${macro} cannot change it. Build it again from source.`,
    );
  }
  return project;
}

const listed = (defines: Record<string, string | number> = {}) =>
  Object.entries(defines).map(([name, value]) => ({ name, value: String(value) }));

function mergeDefines(defines: BuildOptions['defines']): Record<string, string> {
  const merged = new Map<string, string>();
  for (const { name, value } of defines) {
    const refuse = (problem: string) => new Refusal(`The define "${name}" ${problem}`, { padPath: ['defines', name] });
    if (!isIdentifier(name.replace(/\([\w$, .]*\)$/, ''))) throw refuse('has no valid name. Use NAME or NAME(a, b).');
    if (value?.trimEnd().endsWith('\\')) throw refuse('ends in a backslash. Remove it.');
    if (value === undefined) merged.delete(name);
    else merged.set(name, value.replace(/[\r\n]+/g, ' '));
  }
  return Object.fromEntries(merged);
}
