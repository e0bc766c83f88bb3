import { limits } from '../limits';
import type { Position } from '../outcome';
import { Recent } from '../recent';
import type { SourceFile, SourceInput } from './input';
import { hasTooManyTokens, lex, type Part, positionOf, type Token } from './lex';
import { isSameMacro, type Macro } from './macro';
import type { Include, LineRange, Preprocessed, UndefinedTest } from './preprocessed';

type Effect =
  | { kind: 'code'; tokens: Token[] }
  | { kind: 'file'; file: SourceFile }
  | { kind: 'macro'; name: string; macro?: Macro }
  | { kind: 'search'; name: string; from: string; found?: SourceFile }
  | { kind: 'include'; include: Include }
  | { kind: 'nameless'; operand: Token[] }
  | { kind: 'test'; test: UndefinedTest }
  | { kind: 'branch'; opener: Part; range: LineRange; taken: boolean }
  | { kind: 'error'; position: Position }
  | { kind: 'pragma'; pragma: Preprocessed['pragmas'][number] };

/** One reading of a file: the macros it depended on, as they were on entry, and everything it did. */
interface Reading {
  touched: Map<string, Macro | undefined>;
  effects: Effect[];
  tokenCount: number;
}

const maxFiles = 512;
const maxReadingsPerFile = 4;
const knownFiles = new Recent<string, { text: string; parts?: Part[]; readings: Reading[] }>(maxFiles);

function known(file: SourceFile) {
  const cached = knownFiles.get(file.path);
  return cached?.text === file.text
    ? cached
    : knownFiles.set(file.path, {
        text: file.text,
        parts: hasTooManyTokens(file.text) ? undefined : lex(file),
        readings: [],
      });
}

/** A file's tokens as written, lexed once for each version of its text. A file over the limit has none. */
export function partsOf(file: SourceFile): Part[] {
  return known(file).parts ?? [];
}

/** State that is no macro is kept as one, under a name that C cannot spell, so that replays track it too. */
export const hiddenName = (name: string) => ` ${name}`;

/** All that preprocessing one unit has done so far. A file whose text and inputs are unchanged is replayed, not read. */
export class PreprocessorState {
  truncated = false;
  overflow: Preprocessed['overflow'];
  private tokenCount = 0;
  private readonly effects: Effect[] = [];
  private touched: Reading['touched'] | undefined;

  constructor(
    private readonly input: SourceInput,
    private readonly macros: Map<string, Macro>,
  ) {}

  lookUp(name: string): Macro | undefined {
    const macro = this.macros.get(name);
    if (this.touched && !this.touched.has(name)) this.touched.set(name, macro);
    return macro;
  }

  setMacro(name: string, macro?: Macro): void {
    this.lookUp(name);
    this.record({ kind: 'macro', name, macro });
  }

  search(name: string, from: string): SourceFile | undefined {
    const found = this.input.findInclude(name, from);
    this.record({ kind: 'search', name, from, found });
    return found;
  }

  /** Counts tokens, and says whether the unit is still within the limit. */
  spend(tokens: number, at: Position, macro?: string): boolean {
    if ((this.tokenCount += tokens) <= limits.sourceTokens) return true;
    this.truncated = true;
    this.overflow ??= { position: positionOf(at), macro };
    return false;
  }

  record(effect: Effect): void {
    this.effects.push(effect);
    if (effect.kind !== 'macro') return;
    if (effect.macro) this.macros.set(effect.name, effect.macro);
    else this.macros.delete(effect.name);
  }

  /** Replays the file, or else calls `read` and remembers what that did. */
  visit(file: SourceFile, read: (parts: Part[]) => void): void {
    const { parts, readings } = known(file);
    const outer = this.touched;
    let reading = readings.find((candidate) => this.stillHolds(candidate));
    if (reading) {
      this.tokenCount += reading.tokenCount;
      for (const effect of reading.effects) this.record(effect);
    } else {
      const [start, countBefore] = [this.effects.length, this.tokenCount];
      const touched = (this.touched = new Map());
      this.record({ kind: 'file', file });
      if (parts) read(parts);
      else this.spend(Infinity, { file: file.path, line: 1, column: 1 });
      this.touched = outer;
      if (this.truncated) return;
      reading = { touched, effects: this.effects.slice(start), tokenCount: this.tokenCount - countBefore };
      readings.unshift(reading);
      readings.splice(maxReadingsPerFile);
    }
    if (outer) for (const [name, macro] of reading.touched) if (!outer.has(name)) outer.set(name, macro);
  }

  private stillHolds({ touched, effects, tokenCount }: Reading): boolean {
    if (this.tokenCount + tokenCount > limits.sourceTokens) return false;
    for (const [name, macro] of touched) if (!isSameMacro(macro, this.macros.get(name))) return false;
    return effects.every((effect) => {
      if (effect.kind !== 'search') return true;
      const found = this.input.findInclude(effect.name, effect.from);
      return found?.path === effect.found?.path && found?.text === effect.found?.text;
    });
  }

  result(): Preprocessed {
    const result: Preprocessed = {
      segments: [],
      files: new Map(),
      macros: this.macros,
      definitions: [],
      undefinedTests: [],
      inactive: [],
      includes: [],
      namelessIncludes: [],
      pragmas: [],
      errors: [],
      truncated: this.truncated,
      overflow: this.overflow,
    };
    const branches = new Map<Part, LineRange | undefined>();
    for (const effect of this.effects) {
      if (effect.kind === 'code') result.segments.push(effect.tokens);
      else if (effect.kind === 'file') result.files.set(effect.file.path, effect.file);
      else if (effect.kind === 'include') result.includes.push(effect.include);
      else if (effect.kind === 'nameless') result.namelessIncludes.push(effect.operand);
      else if (effect.kind === 'test') result.undefinedTests.push(effect.test);
      else if (effect.kind === 'error') result.errors.push(effect.position);
      else if (effect.kind === 'pragma') result.pragmas.push(effect.pragma);
      else if (effect.kind === 'branch' && (effect.taken || !branches.has(effect.opener))) {
        branches.set(effect.opener, effect.taken ? undefined : effect.range);
      } else if (effect.kind === 'macro' && effect.macro) {
        if (effect.name.startsWith(hiddenName(''))) result.macros.delete(effect.name);
        else result.definitions.push(effect.macro);
      }
    }
    for (const range of branches.values()) if (range && range.firstLine <= range.lastLine) result.inactive.push(range);
    return result;
  }
}
