import type { Position } from '../outcome';
import { endOf, isBefore, positionOf, type Token, tokenAt } from './lex';
import { costOf, type Macro, substitute } from './macro';

export interface ExpansionHost {
  lookUp(name: string): Macro | undefined;
  /** Counts tokens that the use of a macro made. False once the unit is over the limit. */
  spend(tokens: number, use: Token): boolean;
  nextCounter(): number;
  /** May give a token to stand in the pragma's place. */
  pragma(text: string, at: Position): Token | void;
}

interface Options {
  /** Gives the code after the next directives, for a call whose arguments span them. */
  more?: () => Token[] | undefined;
  /** In `#if`, the operand of `defined` stays as written. */
  inCondition?: boolean;
}

const maxArgumentDepth = 200;

export function expand(input: readonly Token[], host: ExpansionHost, options: Options = {}): Token[] {
  return expandWithin(input, host, options, new Set(), 0);
}

/** Expands a few tokens outside a unit, to show them. */
export function expandWith(input: readonly Token[], macros: ReadonlyMap<string, Macro>): Token[] {
  let tokensLeft = 100_000;
  const spend = (tokens: number) => (tokensLeft -= tokens) > 0;
  return expand(input, { lookUp: (name) => macros.get(name), spend, nextCounter: () => 0, pragma() {} });
}

/** A macro's name, with the use in the user's text that its expansion is part of. `last` ends its arguments. */
function withOrigin(name: Token, last: Token): Token {
  const { origin } = name;
  if (origin && (last.origin === origin || !isBefore(origin.end, endOf(last)))) return name;
  return {
    ...name,
    origin: { name: origin?.name ?? name.text, start: origin?.start ?? positionOf(name), end: endOf(last) },
  };
}

function expandWithin(
  input: readonly Token[],
  host: ExpansionHost,
  { more, inCondition }: Options,
  expanding: Set<string>,
  depth: number,
): Token[] {
  const output: Token[] = [];
  /** Tokens to read again, last first. A string marks the end of that macro's expansion. */
  const pending: (Token | string)[] = [];
  let index = 0;

  function next(): Token | undefined {
    for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
      if (typeof item === 'string') expanding.delete(item);
      else return item.kind === 'name' && expanding.has(item.text) ? { ...item, frozen: true } : item;
    }
    return input[index++];
  }

  function nextAcrossDirectives(): Token | undefined {
    const token = next();
    const following = token ? undefined : more?.();
    if (!following) return token;
    [input, index] = [following, 0];
    return next();
  }

  function take(text: string): Token | undefined {
    const token = next();
    if (token?.text === text) return token;
    if (token) pending.push(token);
    return undefined;
  }

  /** Reads up to the closing parenthesis. Half-typed code that has none is kept as it is. */
  function readArguments(use: Token, open: Token, maxCount: number): { args: Token[][]; close: Token } | undefined {
    let arg: Token[] = [];
    const args = [arg];
    const read = [use, open];
    for (let token = nextAcrossDirectives(), nesting = 0; token; token = nextAcrossDirectives()) {
      if (token.text === ')' && nesting-- === 0) return { args, close: token };
      if (token.text === '(') nesting++;
      read.push(token);
      if (token.text === ',' && nesting === 0 && args.length < maxCount) args.push((arg = []));
      else arg.push(token);
    }
    output.push(use);
    if (host.spend(read.length, use)) [input, index] = [read, 1];
    return undefined;
  }

  function expandBuiltIn(token: Token): void {
    if (token.text === '__LINE__') output.push(tokenAt(token, 'number', String(token.line), token.spaced));
    else if (token.text === '__FILE__') output.push(tokenAt(token, 'string', JSON.stringify(token.file), token.spaced));
    else if (token.text === '__COUNTER__') output.push(tokenAt(token, 'number', String(host.nextCounter()), true));
    else if (token.text === '_Pragma') {
      const open = take('(');
      const operand = open && readArguments(token, open, 1)?.args[0];
      const text = operand && expandArgument(operand, token)[0]?.text;
      const pragma = text && host.pragma(text.slice(1, -1).replace(/\\(["\\])/g, '$1'), token);
      if (pragma) output.push(pragma);
    } else output.push(token);
  }

  const expandArgument = (arg: Token[], use: Token) =>
    depth < maxArgumentDepth && host.spend(arg.length, use)
      ? expandWithin(arg, host, { inCondition }, expanding, depth + 1)
      : arg;

  for (let token = next(); token; token = next()) {
    if (token.kind !== 'name' || token.frozen) {
      output.push(token);
      continue;
    }
    if (inCondition && token.text === 'defined') {
      output.push(...[token, take('('), next()].filter((part) => part !== undefined));
      continue;
    }
    const macro = host.lookUp(token.text);
    if (!macro) {
      if (token.text.startsWith('_')) expandBuiltIn(token);
      else output.push(token);
      continue;
    }
    const mayExpand = !expanding.has(macro.name) && host.spend(1, token);
    const open = mayExpand && macro.parameters ? take('(') : undefined;
    if (!mayExpand || (macro.parameters && !open)) {
      output.push(token);
      continue;
    }
    const maxCount = macro.isVariadic ? (macro.parameters?.length ?? 1) : Infinity;
    const call = open ? readArguments(token, open, maxCount) : { args: [], close: token };
    if (!call) continue;
    const use = withOrigin(token, call.close);
    const replacement = substitute(macro, use, call.args, (arg) => expandArgument(arg, use));
    if (!host.spend(costOf(replacement), use)) continue;
    expanding.add(macro.name);
    pending.push(macro.name);
    for (const made of replacement.reverse()) pending.push(made);
  }
  return output;
}
