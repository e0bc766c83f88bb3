import { builtInTypeNames, isKeyword, kernelWords, typeofWords } from '../keywords';
import { closingIndex, type Token } from '../lex';

/** One program-scope declaration, or one function. */
export interface ItemTokens {
  /** Everything but a function's body. */
  head: Token[];
  body?: Token[];
}

/** An item that a directive interrupts. */
export interface Unfinished {
  /** The runs so far, the newest first. */
  runs?: { tokens: Token[]; before: Unfinished['runs'] };
  head?: Token[];
  depth: number;
}

export const nothingUnfinished: Unfinished = { depth: 0 };

const canNameFunction = (text: string) =>
  !isKeyword(text) && !typeofWords.has(text) && !builtInTypeNames.has(text) && text !== '_Static_assert';

/** The name that a head declares, if it declares a function. */
export function functionName(head: readonly Token[]): Token | undefined {
  let name: Token | undefined;
  for (let index = 0; index < head.length; index++) {
    const text = head[index]?.text;
    if (text === '=' || text === 'typedef' || text === ',') return undefined;
    if (text === '(') {
      const before = head[index - 1];
      if (before?.kind === 'name' && canNameFunction(before.text) && head[index + 1]?.text !== '*') name = before;
    }
    // The type that a function returns may be defined in its head.
    if (text === '{') name = undefined;
    if (text === '(' || text === '[' || text === '{') index = closingIndex(head, index);
  }
  return name;
}

function joined(runs: Unfinished['runs'], last: Token[]): Token[] {
  if (!runs) return last;
  const all = [last];
  for (let run: Unfinished['runs'] = runs; run; run = run.before) all.push(run.tokens);
  const tokens: Token[] = [];
  for (const run of all.reverse()) for (const token of run) tokens.push(token);
  return tokens;
}

export function finish({ runs, head }: Unfinished, last: Token[] = []): ItemTokens {
  const tokens = joined(runs, last);
  return head ? { head, body: tokens } : { head: tokens };
}

/** Cuts a run of tokens into items by brackets alone, so that nothing is parsed until it is wanted. */
export function splitItems(tokens: Token[], from: Unfinished): { items: ItemTokens[]; rest: Unfinished } {
  const items: ItemTokens[] = [];
  let rest = { ...from };
  let start = 0;
  const cut = (end: number) => {
    items.push(finish(rest, tokens.slice(start, end)));
    [rest, start] = [{ depth: 0 }, end];
  };
  tokens.forEach(({ kind, text }, index) => {
    // A kernel inside braces means that the code above it is half typed.
    if (kind === 'name' && rest.depth > 0 && kernelWords.has(text)) cut(index);
    if (kind === 'pragma' && index === start && !rest.runs) cut(index + 1);
    if (kind !== 'mark') return;
    if (text === '{' && rest.depth++ === 0) {
      const head = joined(rest.runs, tokens.slice(start, index));
      if (functionName(head)) [rest, start] = [{ head, depth: 1 }, index];
    } else if (text === '}') {
      if (--rest.depth < 0 || (rest.depth === 0 && rest.head)) cut(index + 1);
    } else if (text === ';' && rest.depth === 0) cut(index + 1);
  });
  if (start < tokens.length) rest.runs = { tokens: tokens.slice(start), before: rest.runs };
  return { items, rest: rest.runs ? rest : nothingUnfinished };
}
