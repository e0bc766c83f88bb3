import type { Position } from '../outcome';
import { type Token, tokenAt } from './lex';
import { type Macro, substitute } from './macro';

export interface ExpansionHost {
  lookUp(name: string): Macro | undefined;
  /** Charges for tokens that a macro made. False once the unit has grown beyond reason. */
  spend(tokens: number): boolean;
  nextCounter(): number;
  pragma(text: string, at: Position): void;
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
  function readArguments(use: Token, open: Token, maxCount: number): Token[][] | undefined {
    let arg: Token[] = [];
    const args = [arg];
    const read = [use, open];
    for (let token = nextAcrossDirectives(), nesting = 0; token; token = nextAcrossDirectives()) {
      if (token.text === ')' && nesting-- === 0) return args;
      if (token.text === '(') nesting++;
      read.push(token);
      if (token.text === ',' && nesting === 0 && args.length < maxCount) args.push((arg = []));
      else arg.push(token);
    }
    output.push(use);
    if (host.spend(read.length)) [input, index] = [read, 1];
    return undefined;
  }

  function expandBuiltIn(token: Token): void {
    if (token.text === '__LINE__') output.push(tokenAt(token, 'number', String(token.line), token.spaced));
    else if (token.text === '__FILE__') output.push(tokenAt(token, 'string', JSON.stringify(token.file), token.spaced));
    else if (token.text === '__COUNTER__') output.push(tokenAt(token, 'number', String(host.nextCounter()), true));
    else if (token.text === '_Pragma') {
      const open = take('(');
      const operand = open && readArguments(token, open, 1)?.[0];
      const text = operand && expandArgument(operand)[0]?.text;
      if (text) host.pragma(text.slice(1, -1).replace(/\\(["\\])/g, '$1'), token);
    } else output.push(token);
  }

  const expandArgument = (arg: Token[]) =>
    depth < maxArgumentDepth && host.spend(arg.length)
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
    const mayExpand = !expanding.has(macro.name) && host.spend(1);
    const open = mayExpand && macro.parameters ? take('(') : undefined;
    if (!mayExpand || (macro.parameters && !open)) {
      output.push(token);
      continue;
    }
    const args = open ? readArguments(token, open, macro.isVariadic ? (macro.parameters?.length ?? 1) : Infinity) : [];
    if (!args) continue;
    const replacement = substitute(macro, token, args, expandArgument);
    if (!host.spend(replacement.length)) continue;
    expanding.add(macro.name);
    pending.push(macro.name);
    for (const made of replacement.reverse()) pending.push(made);
  }
  return output;
}
