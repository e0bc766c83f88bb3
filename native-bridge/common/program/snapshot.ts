import { characterColumn, type Locate } from '../../../core/build/diagnostics';
import { type IncludeSite, testsComputedName } from '../../../core/bundle/directives';
import { followIncludes } from '../../../core/bundle/includes';
import { lazy } from '../../../core/lazy';
import type { SourceInput } from '../../../core/source/input';
import { preprocess } from '../../../core/source/preprocess';
import { positionAt } from '../../../core/text';
import { digest } from './digest';
import type { Project } from './project';
import { type ScannedFile, stagedNameFor, stagedNamePattern } from './scanned-file';
import { type ScannedInput, sourceInputOf } from './source-input';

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

/** A bundle's text as one device's compiler gets it. */
export interface Snapshot {
  units: SnapshotUnit[];
  /** Every source and header, in the order that saved tunes are named by. */
  files: string[];
  /** The user's file for a path that a compiler gives. */
  userPath(this: void, stagedPath: string): string | undefined;
  /** The name that the user wrote, for a staged name that stands for no file. */
  missingName(this: void, stagedName: string): string | undefined;
  /** Puts the user's paths in place of staged names, in a log. */
  restoreNames(this: void, text: string): string;
}

const stagedPath = new RegExp(String.raw`(?:[A-Za-z]:)?[^\s:"'<>=(]*?(${stagedNamePattern.source})`, 'g');
const includeTrail = new RegExp(String.raw`^In file included from (?!.*${stagedNamePattern.source}).*\r?\n`, 'gm');

/** `predefined` is the device's own macros, which decide what a computed include names. */
export function takeSnapshot(project: Project, predefined: Record<string, string>): Snapshot {
  const names: StagedNames = { paths: new Map(), missing: new Map() };
  const { paths, missing } = names;
  return {
    units: project.sources.map((source) => snapshotUnit(project, source, predefined, names)),
    files: [...paths.values()],
    userPath: (path) => paths.get(stagedNamePattern.exec(path)?.[0] ?? ''),
    missingName: (name) => missing.get(name),
    restoreNames: (text) =>
      text
        .replace(includeTrail, '')
        .replace(stagedPath, (_, name: string) => paths.get(name) ?? missing.get(name) ?? name),
  };
}

interface StagedNames {
  paths: Map<string, string>;
  missing: Map<string, string>;
}

/** Left as it is, such a name would have the compiler look beyond its own headers and ours. */
const leavesFolder = (name: string) => /^([\\/]|[a-z]:)|(^|[\\/])\.\.[\\/]/i.test(name);

/** What each include may name on any device. It refuses a file that the bundle could not read. */
function possibleNames({ files, findInclude }: ScannedInput, { defines }: Project) {
  const names = new Map<IncludeSite | undefined, Set<string>>();
  followIncludes({
    roots: files,
    defines: Object.fromEntries(Object.entries(defines).map(([name, value]) => [name, [value]])),
    find(name, from, site) {
      names.set(site, (names.get(site) ?? new Set<string>()).add(name));
      return findInclude(name, from);
    },
  });
  return names;
}

function snapshotUnit(
  project: Project,
  source: string,
  predefined: Record<string, string>,
  names: StagedNames,
): SnapshotUnit {
  const input = sourceInputOf(project, source, predefined);
  const { files: roots, findInclude } = input;
  names.paths.set(stagedNameFor(source), source);
  const mainText = roots.at(-1)?.text ?? '';
  const stageMissing = (name: string) => {
    if (!leavesFolder(name)) return name;
    const staged = stagedNameFor('', name);
    names.missing.set(staged, name);
    return staged;
  };

  const possible = lazy(() => possibleNames(input, project));
  let executed: ReturnType<typeof preprocess>['includes'] | undefined;
  const namesAt = (file: ScannedFile, site: IncludeSite) => {
    if (site.name !== undefined) return [site.name];
    const { line } = positionAt(file.text, site.directiveStart);
    executed ??= preprocess(input).includes;
    const followed = executed.filter((include) => include.from === file.path && include.line === line);
    if (followed.length > 0) return followed.map(({ name }) => name);
    // A macro that only the compiler knows may still lead it here.
    const others = [...(possible().get(site) ?? [])];
    // Of several, the right one is unknown. Together they name no file, so the compiler says that it lacks them.
    return others.length > 1 ? [others.join(' or ')] : others;
  };

  // A map's iteration reaches what is added meanwhile, so this walks every include without recursion.
  const byName = new Map(roots.map((file) => [file.stagedName, file]));
  const dispatchers: StagedHeader[] = [];
  const replacements = new Map<IncludeSite, string>();
  for (const file of byName.values()) {
    names.paths.set(file.stagedName, file.path);
    // The compiler looks for such a name itself, so a file that may not be reached must be refused first.
    if (file.directives.some(testsComputedName)) possible();
    for (const site of file.sites) {
      const targets = namesAt(file, site).map((name) => {
        const found = findInclude(name, file.path);
        if (found && !byName.has(found.stagedName)) byName.set(found.stagedName, found);
        return found?.stagedName ?? stageMissing(name);
      });
      const [first] = targets;
      if (first === undefined || first === site.name) continue;
      const dispatcher = targets.some((target) => target !== first) ? dispatch(file, site, targets) : undefined;
      if (dispatcher) dispatchers.push(dispatcher);
      replacements.set(site, dispatcher?.name ?? first);
    }
  }

  const reached = [...byName.values()];
  const defines = Object.entries(project.defines).map(([name, value]) => `#define ${name} ${value}\n`);
  const body = defines.join('') + roots.map((file) => `#include "${file.stagedName}"\n`).join('');
  const key = digest(
    body,
    ...reached.map((file) => file.digest),
    ...replacements.values(),
    ...dispatchers.map(({ text }) => text),
  );
  const lastLine = 1 + defines.length + roots.length;
  return {
    source,
    key,
    input,
    // The typedef survives preprocessing, so no driver's cache can answer with an old header or an old log.
    text: `typedef int clpad_${key};\n${body}`,
    headers: () => [...reached.map((file) => stage(file, replacements)), ...dispatchers],
    locate(name, line, byteColumn) {
      const file = byName.get(stagedNamePattern.exec(name)?.[0] ?? '');
      if (file) return { file: file.path, line, column: characterColumn(file.lines()[line - 1] ?? '', byteColumn) };
      // An unclosed brace is noticed only where our own text ends, after any comment that a build appends.
      if (line < lastLine || line > lastLine + 1 || name.endsWith('.h')) return undefined;
      return { file: source, ...positionAt(mainText, mainText.trimEnd().length) };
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
    text += `${file.text.slice(done, site.start)}${site.prefix ?? ''}"${name}"${lineEnds}`;
    done = site.end;
  }
  return { name: file.stagedName, text: text + file.text.slice(done) };
}
