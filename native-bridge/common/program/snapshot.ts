import { dirname } from 'node:path';
import { characterColumn, type Locate } from '../../../core/build/diagnostics';
import { formatCount } from '../../../core/format';
import { limits } from '../../../core/limits';
import { Refusal } from '../../../core/outcome';
import type { SourceInput } from '../../../core/source/input';
import { preprocess } from '../../../core/source/preprocess';
import { positionAt } from '../../../core/text';
import { digest } from './digest';
import { type Project, resolveFrom } from './project';
import { type IncludeSite, type ScannedFile, scanFile, stagedNameFor, stagedNamePattern } from './staged-file';

export interface StagedHeader {
  name: string;
  text: string;
}

/** One source with all that it includes, in a form that every compiler takes the same way. */
export interface SnapshotUnit {
  source: string;
  /** What the compiler is given: the defines, then an `#include` of each prelude file and of the source. */
  text: string;
  /** What `text` includes. They name each other without folders, so one `-I` or a list of embedded headers serves. */
  headers(): StagedHeader[];
  /** Changes whenever any of the unit's text does. */
  key: string;
  input: SourceInput;
  locate: Locate;
}

/** The decoded text of a program at one moment, unsaved edits included. */
export interface Snapshot {
  units: SnapshotUnit[];
  /** Every file read, sources too. */
  files: string[];
  /** The user's file for a path that a compiler gives. */
  userPath(this: void, stagedPath: string): string | undefined;
  /** Puts the user's paths in place of staged names, in a log. */
  restoreNames(this: void, text: string): string;
}

const stagedPath = new RegExp(String.raw`(?:[A-Za-z]:)?[^\s:"'<>=(]*?(${stagedNamePattern.source})`, 'g');
const includeTrail = new RegExp(String.raw`^In file included from (?!.*${stagedNamePattern.source}).*\r?\n`, 'gm');

/** `predefined` is the device's own macros, which decide what a computed include names. */
export function takeSnapshot(project: Project, predefined: Record<string, string>): Snapshot {
  const files = new Map<string, ScannedFile>();
  const read = (path: string) => {
    const file = files.get(path) ?? scanFile(path, project.texts.read(path, limits.sourceBytes));
    if (files.set(path, file).size > limits.includedFiles) {
      throw new Refusal(
        `The program includes more than ${formatCount(limits.includedFiles)} files, which is the limit.`,
      );
    }
    return file;
  };
  const units = project.sources.map((source) => snapshotUnit(project, source, predefined, read));
  const paths = new Map([...files.values()].map((file) => [file.stagedName, file.path]));
  return {
    units,
    files: [...files.keys()],
    userPath: (path) => paths.get(stagedNamePattern.exec(path)?.[0] ?? ''),
    restoreNames: (text) =>
      text.replace(includeTrail, '').replace(stagedPath, (_, name: string) => paths.get(name) ?? name),
  };
}

function snapshotUnit(
  project: Project,
  source: string,
  predefined: Record<string, string>,
  read: (path: string) => ScannedFile,
): SnapshotUnit {
  const find = (name: string, from: string) => {
    const folders = [dirname(from), ...project.includePaths, dirname(source)];
    const path = folders.map((folder) => resolveFrom(folder, name)).find((candidate) => project.texts.has(candidate));
    return path === undefined ? undefined : read(path);
  };
  const main = read(source);
  const roots = [...project.prelude.filter((path) => path !== source).map(read), main];
  const input: SourceInput = { files: roots, defines: { ...predefined, ...project.defines }, findInclude: find };

  let executed: ReturnType<typeof preprocess>['includes'] | undefined;
  const namesAt = (file: ScannedFile, site: IncludeSite) => {
    if (site.name !== undefined) return [site.name];
    const { line } = positionAt(file.text, site.directiveStart);
    executed ??= preprocess(input).includes;
    return executed.filter((include) => include.from === file.path && include.line === line).map(({ name }) => name);
  };

  // A set's iteration reaches what is added meanwhile, so this walks every include without recursion.
  const reached = new Set(roots);
  const dispatchers: StagedHeader[] = [];
  const replacements = new Map<IncludeSite, string>();
  for (const file of reached) {
    for (const site of file.sites) {
      const targets = namesAt(file, site).map((name) => {
        const found = find(name, file.path);
        if (found) reached.add(found);
        return found?.stagedName ?? name;
      });
      const [first] = targets;
      if (first === undefined || first === site.name) continue;
      const dispatcher = targets.some((target) => target !== first) ? dispatch(file, site, targets) : undefined;
      if (dispatcher) dispatchers.push(dispatcher);
      replacements.set(site, dispatcher?.name ?? first);
    }
  }

  const defines = Object.entries(project.defines).map(([name, value]) => `#define ${name} ${value}\n`);
  const body = defines.join('') + roots.map((file) => `#include "${file.stagedName}"\n`).join('');
  const key = digest(
    body,
    ...[...reached].map((file) => file.digest),
    ...replacements.values(),
    ...dispatchers.map(({ text }) => text),
  );
  const byName = new Map([...reached].map((file) => [file.stagedName, file]));
  const lastLine = 1 + defines.length + roots.length;
  return {
    source,
    key,
    input,
    // The typedef survives preprocessing, so no driver's cache can answer with an old header or an old log.
    text: `typedef int clpad_${key};\n${body}`,
    headers: () => [...[...reached].map((file) => stage(file, replacements)), ...dispatchers],
    locate(name, line, byteColumn) {
      const file = byName.get(stagedNamePattern.exec(name)?.[0] ?? '');
      if (file) return { file: file.path, line, column: characterColumn(file.lines()[line - 1] ?? '', byteColumn) };
      // An unclosed brace is noticed only where our own text ends, after any comment that a build appends.
      if (line < lastLine || line > lastLine + 1 || name.endsWith('.h')) return undefined;
      return { file: source, ...positionAt(main.text, main.text.trimEnd().length) };
    },
  };
}

/** A header that includes the next of several files each time, for a computed include that is reached repeatedly. */
function dispatch(file: ScannedFile, site: IncludeSite, targets: string[]): StagedHeader {
  const name = stagedNameFor(file.path, String(site.start));
  const branches = targets.map((target, turn) => {
    const taken = `${name.slice(0, -2)}_${turn}`;
    return `#${turn === 0 ? 'if' : 'elif'} !defined(${taken})\n#define ${taken}\n#include "${target}"\n`;
  });
  return { name, text: `${branches.join('')}#endif\n` };
}

function stage(file: ScannedFile, replacements: ReadonlyMap<IncludeSite, string>): StagedHeader {
  let text = '';
  let done = 0;
  for (const site of file.sites) {
    const name = replacements.get(site);
    if (name === undefined) continue;
    const lineEnds = file.text.slice(site.start, site.end).replace(/[^\r\n]/g, '');
    text += `${file.text.slice(done, site.start)}"${name}"${lineEnds}`;
    done = site.end;
  }
  return { name: file.stagedName, text: text + file.text.slice(done) };
}
