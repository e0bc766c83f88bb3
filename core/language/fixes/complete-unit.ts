import type { FunctionSyntax } from '../../source/ast';
import { partsOf } from '../../source/preprocessor-state';
import { kernelWords } from '../../source/keywords';
import { linesOf, type UnitModel } from '../../source/model';
import { quotingMacros } from './additions';
import { type Additions, type BuildFacts, isReserved, noAdditions } from './facts';
import { firstValue } from './first-value';
import { missingNames, provides, type Role } from './missing-names';

const maxSteps = 16;
const maxAttempts = 16;

/** A source, as it would be with some additions to its pad. */
interface Draft {
  additions: Additions;
  unit: UnitModel;
  missing: Map<string, Role>;
}

const lostHeaders = (unit: UnitModel) => unit.preprocessed.includes.filter(({ path }) => !path);
const isMacroLike = (name: string, role: Role) => role !== 'value' || /^[^a-z]{2,}$|^[A-Z]$/.test(name);

/** Macros that a pad could set to change which code is built. */
export function openTests({ preprocessed: { undefinedTests, macros } }: UnitModel) {
  return undefinedTests.filter(({ name }) => !isReserved(name) && !macros.has(name));
}

export function withDefines(additions: Additions, defines: Record<string, string>): Additions {
  return { ...additions, defines: { ...additions.defines, ...defines } };
}

/** Whether two units define one name in different places, so that they cannot be joined. */
function clash(a: UnitModel, b: UnitModel): boolean {
  const homes = (unit: UnitModel) =>
    [...unit.functions.filter((entry) => entry.isDefinition), ...unit.variables.values()].map(
      ({ name, position }) => [name, position.file] as const,
    );
  const known = new Map(homes(a));
  return homes(b).some(([name, file]) => (known.get(name) ?? file) !== file);
}

/** Searches for the folders, files and macros that a source lacks, by preprocessing it with each candidate. */
export class UnitCompleter {
  private readonly standalone = new Map<string, Draft | undefined>();

  constructor(
    private readonly facts: BuildFacts,
    private readonly source: string,
  ) {}

  /** `withFiles` allows preludes. */
  complete(start: Additions, withFiles: boolean): Additions {
    let draft = this.draft(this.source, start);
    if (!draft) return start;
    for (let step = 0; step < maxSteps; step++) {
      const next: Draft | undefined =
        this.addHeader(draft) ??
        this.addSwitch(draft) ??
        (withFiles ? this.addFile(draft) : undefined) ??
        this.addValues(draft);
      if (!next) break;
      draft = next;
    }
    return draft.additions;
  }

  private valueFor(unit: UnitModel, name: string, role: Role): Record<string, string> | undefined {
    const value = role === 'value' ? this.facts.nearby.macroValue(name, this.source) : undefined;
    return value ? { [name]: value } : firstValue(unit, name, role);
  }

  private draft(source: string, additions: Additions): Draft | undefined {
    const unit = this.facts.nearby.modelWith(source, additions);
    return unit && { additions, unit, missing: missingNames(unit) };
  }

  /** Brings in the next header that cannot be found, or whose name cannot be computed. */
  private addHeader({ unit, additions }: Draft): Draft | undefined {
    const quoting = quotingMacros(unit.preprocessed.namelessIncludes[0] ?? []);
    if (Object.keys(quoting).some((name) => !Object.hasOwn(additions.defines, name)))
      return this.draft(this.source, withDefines(additions, quoting));
    for (const { name, from } of lostHeaders(unit).slice(0, 1)) {
      const folder = this.facts.nearby.headerFolder(name, from);
      if (folder && !additions.includePaths.includes(folder)) {
        return this.draft(this.source, { ...additions, includePaths: [...additions.includePaths, folder] });
      }
    }
    return undefined;
  }

  /** Defines a tested macro, if that brings in a missing name or gets past an `#error`. */
  private addSwitch({ unit, additions, missing }: Draft): Draft | undefined {
    const { inactive, errors } = unit.preprocessed;
    // Trying a branch that includes headers is costly, so one mistyped name does not prompt it.
    const mayLackHeader =
      missing.size > 2 || this.facts.nearby.filesDefining([...missing.keys()], this.source).length > 0;
    const lines = new Map<string, string[]>();
    const switches = new Map<string, Record<string, string>>();
    for (const { name, position, asValue } of openTests(unit)) {
      const text = lines.get(position.file) ?? linesOf(unit, position.file);
      lines.set(position.file, text);
      const branch = inactive.find(({ file, firstLine }) => file === position.file && firstLine === position.line + 1);
      const words =
        (branch &&
          text
            .slice(branch.firstLine - 1, branch.lastLine)
            .join('\n')
            .match(/#\s*include|[\w$]+/g)) ??
        [];
      const promising = words.some((word) => missing.has(word) || (mayLackHeader && word.startsWith('#')));
      const isStopped = errors.some(({ file }) => file === position.file);
      if (!promising && !isStopped) continue;
      const comparison = isStopped ? /^[\w$]+\s*[=<>!]=\s*(\d+)/ : /^[\w$]+\s*[=<>]=\s*(\d+)/;
      const compared = asValue
        ? comparison.exec(text[position.line - 1]?.slice(position.column - 1) ?? '')?.[1]
        : undefined;
      const value = compared ?? this.valueFor(unit, name, missing.get(name) ?? 'value')?.[name] ?? '1';
      switches.set(`${name}=${value}`, { [name]: value });
    }
    for (const defines of [...switches.values()].slice(0, maxAttempts)) {
      const switched = this.draft(this.source, withDefines(additions, defines));
      if (!switched) continue;
      const attempt = this.addHeader(switched) ?? switched;
      const errorsGone = errors.length - attempt.unit.preprocessed.errors.length;
      const isSupplied = [...missing.keys()].some((name) => provides(attempt.unit, name) && !(name in defines));
      if (errorsGone > 0 || (errorsGone === 0 && isSupplied)) return attempt;
    }
    return undefined;
  }

  /** Gives first values to the names that are left. One made by `##` waits for its parts. */
  private addValues({ unit, additions, missing }: Draft): Draft | undefined {
    // What a lost header would have declared is not ours to make up.
    if (lostHeaders(unit).length > 0) return undefined;
    const files = [...unit.preprocessed.files.values()];
    // A lone lower-case name is most likely a slip of the keys; among other gaps it is one of the host's -D options.
    const isAmongOthers =
      [...missing.values()].filter((role) => role !== 'unclear').length > 2 ||
      Object.keys(additions.defines).length > 0;
    const wanted = [...missing].filter(([name, role]) => isMacroLike(name, role) || (isAmongOthers && name.length > 1));
    const values = wanted.flatMap(([name, role]) => Object.entries(this.valueFor(unit, name, role) ?? {}));
    const fresh = values.filter(([name]) => !Object.hasOwn(additions.defines, name));
    const written = fresh.filter(([name]) => files.some(({ text }) => text.includes(name.replace(/\(.*/, ''))));
    const added = written.length > 0 ? written : fresh;
    return added.length > 0 ? this.draft(this.source, withDefines(additions, Object.fromEntries(added))) : undefined;
  }

  private alone(path: string, { includePaths }: Additions): Draft | undefined {
    if (!this.standalone.has(path)) this.standalone.set(path, this.draft(path, { ...noAdditions, includePaths }));
    return this.standalone.get(path);
  }

  /** Puts in front the nearby file that supplies the most missing names. */
  private addFile({ unit, additions, missing }: Draft): Draft | undefined {
    if (missing.size === 0 || lostHeaders(unit).length > 0) return undefined;
    const names = [...missing.keys()];
    const paths = this.facts.nearby
      .filesDefining(names, this.source)
      .filter((path) => !unit.preprocessed.files.has(path));
    const scored = paths.slice(0, maxAttempts).flatMap((path) => {
      const other = this.alone(path, additions)?.unit;
      if (!other || lostHeaders(other).length > 0 || other.preprocessed.files.has(this.source) || clash(unit, other))
        return [];
      const supplied = names.filter((name) => provides(other, name));
      // Another program that merely has a macro or a type of the same name is no part of this one.
      const file = other.preprocessed.files.get(path);
      const hasKernels = file && partsOf(file).some(({ tokens }) => tokens.some(({ text }) => kernelWords.has(text)));
      const isCalled = ({ name, isDefinition }: FunctionSyntax) => isDefinition && missing.get(name) === 'call';
      if (hasKernels && !other.functions.some(isCalled)) return [];
      return supplied.length > 0 ? [{ path, score: supplied.length - (hasKernels ? 0.5 : 0) }] : [];
    });
    const best = scored.sort((a, b) => b.score - a.score)[0];
    return (
      best &&
      this.draft(this.source, { ...additions, prelude: this.inOrder([...additions.prelude, best.path], additions) })
    );
  }

  /** Each file after those that it takes names from. */
  private inOrder(paths: string[], additions: Additions): string[] {
    const seen = new Set<string>();
    const place = (path: string): string[] => {
      const draft = this.alone(path, additions);
      if (seen.has(path) || !draft) return [];
      seen.add(path);
      const wanted = [...draft.missing.keys(), ...openTests(draft.unit).map(({ name }) => name)];
      const suppliers = paths.filter((other) => {
        const unit = this.alone(other, additions)?.unit;
        return unit && wanted.some((name) => provides(unit, name));
      });
      return [...suppliers.flatMap(place), path];
    };
    return paths.flatMap(place);
  }
}
