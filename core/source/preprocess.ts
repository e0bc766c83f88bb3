import { Recent } from '../recent';
import { isBuiltInConstant } from './built-in-constants';
import { answerMacro, compilerQueries, conditionHolds } from './condition';
import { expand, type ExpansionHost } from './expand';
import type { SourceFile, SourceInput } from './input';
import { type Part, positionOf, spell, type Token, tokenAt, tokensOf } from './lex';
import { type Macro, parseMacro } from './macro';
import type { Preprocessed } from './preprocessed';
import { hiddenName, PreprocessorState } from './preprocessor-state';

export type { Preprocessed };

const maxIncludeDepth = 200;

/** Reading a file again costs a compiler about as much as this many tokens, besides the file's own. */
const includeCost = 16;

/** Compilers expand macros in pragmas, except in these. */
const literalPragma = /^(OPENCL|STDC)\b/;

const builtInMacros = new Set(['__has_include', ...compilerQueries, '__FILE__', '__LINE__', '__COUNTER__', 'NULL']);

interface Conditional {
  opener: Part;
  taken: boolean;
  /** No later branch can be taken. */
  settled: boolean;
  /** The whole conditional lies in a branch that is left out. */
  skipped: boolean;
}

const givenMacros = new Recent<string, Macro | undefined>(4096);

function macrosFrom(defines: SourceInput['defines']): Map<string, Macro> {
  const macros = new Map<string, Macro>();

  for (const [head, body] of Object.entries(defines)) {
    const text = `${head} ${body}`;
    const macro = givenMacros.get(text) ?? givenMacros.set(text, parseMacro(tokensOf(text)));
    if (macro) macros.set(macro.name, macro);
  }
  return macros;
}

function headerName(tokens: readonly Token[]): string | undefined {
  if (tokens[0]?.kind === 'string') return tokens[0].text.slice(1, -1);
  const close = tokens.findIndex((token) => token.text === '>');
  return tokens[0]?.text === '<' && close > 0 ? spell(tokens.slice(1, close)) : undefined;
}

/** Runs the C preprocessor over one unit. It reports no errors, which are the compiler's to give, and never throws. */
export function preprocess(input: SourceInput): Preprocessed {
  const state = new PreprocessorState(input, macrosFrom(input.defines));
  const hidden = (name: string, text = ''): Macro => ({ name, isVariadic: false, body: tokensOf(text) });

  const host: ExpansionHost = {
    lookUp: (name) => state.lookUp(name),
    spend: (tokens, use) => state.spend(tokens, use, use.origin?.name ?? use.text),
    nextCounter() {
      const name = hiddenName('counter');
      const count = Number(spell(state.lookUp(name)?.body ?? []));
      state.setMacro(name, hidden(name, String(count + 1)));
      return count;
    },
    pragma(text, at) {
      const once = hiddenName(at.file);
      if (text === 'once') return state.setMacro(once, hidden(once));
      state.record({ kind: 'pragma', pragma: { text, position: positionOf(at) } });
      const [word, ...operands] = tokensOf(text).map((token) => tokenAt(at, token.kind, token.text, token.spaced));
      const expanded =
        word && !literalPragma.test(text) && state.spend(2 * operands.length, at)
          ? spell([word, ...expand(operands, withinPragma)])
          : text;
      return tokenAt(at, 'pragma', `#pragma ${expanded}`, true);
    },
  };
  const withinPragma: ExpansionHost = { ...host, pragma() {} };

  const noteTest = (name: Token, asValue: boolean) =>
    state.record({ kind: 'test', test: { name: name.text, position: positionOf(name), asValue } });

  function isDefined(name: Token): boolean {
    const defined =
      !!state.lookUp(name.text) ||
      builtInMacros.has(name.text) ||
      isBuiltInConstant(name.text, () => !!state.lookUp('cl_khr_fp64'));
    if (!defined) noteTest(name, false);
    return defined;
  }

  function holds(directive: string, operands: Token[], from: string): boolean {
    if (directive === 'else') return true;
    if (directive.endsWith('def')) return !!operands[0] && isDefined(operands[0]) !== directive.endsWith('ndef');
    return conditionHolds(expand(operands, host, { inCondition: true }), {
      isDefined,
      ask(query, operand) {
        const text = `${query.text}(${spell(operand)})`;
        const isTrue = !!state.lookUp(answerMacro(text));
        if (!isTrue) noteTest({ ...query, text }, true);
        return isTrue;
      },
      readAsZero: (name) => noteTest(name, true),
      hasInclude: (operand) => !!state.search(headerName(operand) ?? '', from),
    });
  }

  function include(operands: Token[], hash: Token, depth: number): void {
    const { file: from, line } = hash;
    const written = headerName(operands);
    const operand = written ? operands : expand(operands, host);
    const name = headerName(operand);
    if (!name) return state.record({ kind: 'nameless', operand });
    const header = state.search(name, from);
    state.record({ kind: 'include', include: { from, line, name, path: header?.path, computed: !written } });
    if (depth >= maxIncludeDepth || !state.spend(includeCost, hash)) state.truncated = true;
    else if (header && !state.truncated) visit(header, depth + 1);
  }

  function visit(file: SourceFile, depth: number): void {
    if (!state.lookUp(hiddenName(file.path))) state.visit(file, (parts) => read(file, parts, depth));
  }

  function read(file: SourceFile, parts: Part[], depth: number): void {
    const conditionals: Conditional[] = [];
    const isActive = () => conditionals.at(-1)?.taken ?? true;
    let index = 0;

    function closeBranch(lastLine: number): Conditional | undefined {
      const conditional = conditionals.pop();
      if (conditional && !conditional.skipped) {
        const { opener, taken } = conditional;
        const range = { file: file.path, firstLine: opener.lastLine + 1, lastLine };
        state.record({ kind: 'branch', opener, taken, range });
      }
      return conditional;
    }

    function obey(part: Part): void {
      const [hash, word] = part.tokens;
      if (!hash || !word) return;
      const directive = word.text;
      const operands = part.tokens.slice(2);
      if (/^(if|ifn?def|elif|elifn?def|else)$/.test(directive)) {
        const before = directive.startsWith('if')
          ? { settled: false, skipped: !isActive() }
          : closeBranch(hash.line - 1);
        if (!before) return;
        const taken = !before.skipped && !before.settled && holds(directive, operands, file.path);
        conditionals.push({ opener: part, taken, settled: before.settled || taken, skipped: before.skipped });
      } else if (directive === 'endif') closeBranch(hash.line - 1);
      else if (!isActive()) return;
      else if (directive === 'define') {
        const macro = parseMacro(operands);
        if (macro) state.setMacro(macro.name, macro);
      } else if (directive === 'undef' && operands[0]) state.setMacro(operands[0].text);
      else if (directive === 'include') include(operands, hash, depth);
      else if (directive === 'error') state.record({ kind: 'error', position: positionOf(hash) });
      else if (directive === 'pragma') {
        const pragma = host.pragma(spell(operands), hash);
        if (pragma) state.record({ kind: 'code', tokens: [pragma] });
      }
    }

    function more(): Token[] | undefined {
      for (let part = parts[index++]; part; part = parts[index++]) {
        const [first] = part.tokens;
        if (first && (part.isDirective || isActive()) && !state.spend(part.tokens.length, first)) break;
        if (part.isDirective) obey(part);
        else if (isActive()) return part.tokens;
      }
      return undefined;
    }

    for (let code = more(); code; code = more()) {
      const tokens = expand(code, host, { more });
      if (!state.overflow) state.record({ kind: 'code', tokens });
    }
    while (conditionals.length > 0) closeBranch(parts.at(-1)?.lastLine ?? 0);
  }

  for (const file of input.files) visit(file, 0);
  return state.result();
}
