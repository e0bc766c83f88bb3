import { resolve } from 'node:path';
import type { Bundle, ProgramFiles } from '../../../core/bundle/bundle';
import { followIncludes, type IncludeSearch } from '../../../core/bundle/includes';
import type { Job } from '../../../core/contract/job';
import { limits } from '../../../core/limits';
import { failureOf } from '../../../core/outcome';
import { extensionOf } from '../../../core/pad/names';
import { pathsInPad } from '../../../core/pad/paths';
import { own } from '../../../core/text';
import { digest } from '../../common/program/digest';
import { findPadFile, includeCandidates, type Project, readProject } from '../../common/program/project';
import { scanFile } from '../../common/program/scanned-file';
import type { Reader } from './reader';

/** A fault in one file is noted by the reader, and fails only the stage that needs the file. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    failureOf(error);
    return undefined;
  }
}

/** Values that a call will give macros, beyond those in the pad. They may select other headers. */
export interface Variation {
  swept?: Record<string, number[]>;
  /** The tuner may propose other values for any numeric macro. */
  numbersVary?: boolean;
}

/** Each define with its own value, and with those that a sweep or the pad's tuning spaces give it. */
function possibleDefines({ defines, pad, flags }: Project, { swept }: Variation): IncludeSearch['defines'] {
  const possible = new Map<string, (string | undefined)[]>(
    Object.entries(defines).map(([head, value]) => [head, [value]]),
  );
  // Headers that are shared with host code choose by this.
  const isCpp = flags.some((flag) => /^-cl-std=CLC\+\+/i.test(flag));
  if (!isCpp && !possible.has('__cplusplus')) possible.set('__cplusplus', [undefined]);
  const spaces = [pad, ...Object.values(pad.launches ?? {})].map(({ tune }) => tune?.space);
  for (const space of [...spaces, swept]) {
    for (const [name, values] of Object.entries(space ?? {}))
      possible.set(name, [...new Set([...(possible.get(name) ?? [own(defines, name)]), ...values.map(String)])]);
  }
  return Object.fromEntries(possible);
}

function readSources(project: Project, reader: Reader, variation: Variation): string[] {
  const named = new Set<string>();
  const scan = (path: string) => {
    named.add(path);
    return orNothing(() => scanFile(path, reader.read(path, limits.sourceBytes)));
  };
  for (const source of project.sources) {
    const main = scan(source);
    const prelude = project.prelude.filter((path) => path !== source).map(scan);
    const found = new Map<string, ReturnType<typeof scan>>();
    followIncludes({
      roots: [...prelude, main].filter((file) => file !== undefined),
      defines: possibleDefines(project, variation),
      numbersVary: variation.numbersVary,
      find(name, from) {
        const key = `${from}\0${name}`;
        if (!found.has(key)) {
          const path = includeCandidates(project, name, from, source).find((candidate) => reader.has(candidate));
          found.set(key, path === undefined ? undefined : scan(path));
        }
        return found.get(key);
      },
    });
  }
  return [...named];
}

function readProgram(project: Project, reader: Reader, variation: Variation): ProgramFiles {
  const sources = project.binary === undefined ? project.sources : [project.binary];
  const headers = readSources(project, reader, variation).filter((path) => !sources.includes(path));
  const data = new Set<string>();
  for (const { role, path: written } of pathsInPad(project.pad)) {
    if (role !== 'binary' && role !== 'data') continue;
    const path = project.resolvePath(written);
    if (path !== project.binary) data.add(path);
    orNothing(() => (extensionOf(path) === 'ptx' ? reader.read(path, limits.binaryBytes) : reader.digestOf(path)));
    // A library's own pad says what it was built for.
    const pad = role === 'binary' ? findPadFile(path, reader) : undefined;
    if (pad !== undefined && reader.has(pad)) orNothing(() => reader.read(pad, limits.padBytes));
  }
  return { pad: project.padFile, sources, headers, data: [...data] };
}

/** Reads all that a job needs. It never fails: a bad pad or a missing file is refused only when it is built. */
export function makeBundle({ file: given, overrides }: Job, reader: Reader, variation: Variation = {}): Bundle {
  const file = resolve(given);
  const project = orNothing(() => readProject(file, reader, overrides));
  const files = project
    ? readProgram(project, reader, variation)
    : { pad: findPadFile(file, reader), sources: [file], headers: [], data: [] };
  const texts = [...reader.texts];
  const contents = [texts.map(([path, each]) => [path, each.digest]), [...reader.digests], [...reader.problems.keys()]];
  return {
    id: digest(files.pad, JSON.stringify(contents)),
    file,
    files,
    texts: Object.fromEntries(texts.map(([path, { text }]) => [path, text])),
    digests: Object.fromEntries(reader.digests),
    problems: Object.fromEntries(reader.problems),
  };
}
