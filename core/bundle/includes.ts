// Follows the includes that some device, in some configuration, would follow, and no others. It reads only directives.
import { lazy } from '../lazy';
import { type Token, tokensOf } from '../source/lex';
import { type Directive, type IncludeSite, isInclusion, testsComputedName } from './directives';
import { compilersOwn, type Definition, definitionOf, PossibleMacros } from './possible-macros';

export interface IncludingFile {
  path: string;
  directives: Directive[];
}

export interface IncludeSearch {
  /** The prelude files, then the source. */
  roots: IncludingFile[];
  /** `NAME` or `NAME(parameters)`, and each replacement that it may have. `undefined` leaves it undefined. */
  defines: Record<string, (string | undefined)[]>;
  /** The tuner may propose other values for numeric macros. */
  numbersVary?: boolean;
  /** Hears of each include that may be followed, with its site, and of each name that may be tested. */
  find(name: string, from: string, site?: IncludeSite): IncludingFile | undefined;
}

interface Branch {
  /** Missing for `#else`. */
  condition?: () => Token[];
  /** The name that this branch tests and then defines as nothing or as 1. */
  guard?: string;
  body: Action[];
}

type Action =
  | { kind: 'macro'; name: string; definitions: Definition[] }
  | { kind: 'include'; site?: IncludeSite; operand: () => Token[] }
  | { kind: 'test'; name: string }
  | { kind: 'once' }
  | { kind: 'push' | 'pop'; name: string }
  | { kind: 'conditional'; branches: Branch[] };

const maxDepth = 200;
const maxActions = 2_000_000;

const nameIn = (text: string) => /^[^\s(]*/.exec(text)?.[0] ?? '';

function branchOf({ word, rest }: Directive, next: Directive | undefined): Branch {
  if (word === 'else') return { body: [] };
  const text = word.endsWith('def') ? `${word.endsWith('ndef') ? '!' : ''}defined ${nameIn(rest)}` : rest;
  const tested = /^!\s*defined[\s(]*([\w$]+)[\s)]*$/.exec(text)?.[1];
  const defined = next?.word === 'define' ? /^(\S+)(?:\s+1)?\s*$/.exec(next.rest)?.[1] : undefined;
  const guard = defined === tested ? tested : undefined;
  return { condition: lazy(() => tokensOf(text)), guard, body: [] };
}

function actionOf({ word, rest, sites }: Directive): Action | undefined {
  if (word === 'define') return { kind: 'macro', name: nameIn(rest), definitions: [definitionOf(rest)] };
  if (word === 'undef') return { kind: 'macro', name: nameIn(rest), definitions: [undefined] };
  if (isInclusion(word)) return { kind: 'include', site: sites[0], operand: lazy(() => tokensOf(rest)) };
  if (word !== 'pragma') return undefined;
  const [, verb, name] = /^(push|pop)_macro\s*\(\s*"(.*)"/.exec(rest) ?? [];
  if (name !== undefined) return { kind: verb === 'push' ? 'push' : 'pop', name };
  return rest.trim() === 'once' ? { kind: 'once' } : undefined;
}

/** Nests a file's directives. Conditionals that hold only code are left out, so that they cost nothing. */
function actionsOf(directives: Directive[]): Action[] {
  const top: Action[] = [];
  const open: { branches: Branch[]; matters: boolean }[] = [];
  const add = (action: Action) => (open.at(-1)?.branches.at(-1)?.body ?? top).push(action);
  const close = () => {
    const { branches = [], matters = false } = open.pop() ?? {};
    if (matters || branches.some(({ body }) => body.length > 0)) add({ kind: 'conditional', branches });
  };
  directives.forEach((directive, index) => {
    const { word, sites } = directive;
    if (/^if(n?def)?$/.test(word)) open.push({ branches: [], matters: false });
    const conditional = /^(else|(el)?if(n?def)?)$/.test(word) ? open.at(-1) : undefined;
    conditional?.branches.push(branchOf(directive, directives[index + 1]));
    if (conditional && (sites.length > 0 || testsComputedName(directive))) conditional.matters = true;
    const action = actionOf(directive);
    if (action) add(action);
    // A macro that holds a test may be used by a conditional that is left out.
    if (word === 'define') for (const { name = '' } of sites) add({ kind: 'test', name });
    if (word === 'endif') close();
  });
  while (open.length > 0) close();
  return top;
}

const knownActions = new WeakMap<Directive[], Action[]>();

export function followIncludes({ roots, defines, numbersVary = false, find }: IncludeSearch): void {
  const macros = new PossibleMacros(numbersVary);
  for (const [head, values] of Object.entries(defines)) {
    const definitions = values.map((value) => (value === undefined ? undefined : definitionOf(`${head} ${value}`)));
    macros.set(nameIn(head), definitions);
  }
  let actionsLeft = maxActions;
  const entered: string[] = [];
  let isEndless = false;

  function visit({ path, directives }: IncludingFile, depth: number): void {
    if (macros.get(onceName(path)).every(Boolean)) return;
    // Once files have included each other without end, going round again finds nothing new.
    if (isEndless && entered.includes(path)) return;
    const actions = knownActions.get(directives) ?? actionsOf(directives);
    knownActions.set(directives, actions);
    entered.push(path);
    obey(actions, path, depth);
    entered.pop();
  }

  function choose(branches: Branch[], path: string, depth: number): void {
    const possible: (() => void)[] = [];
    const isSettled = branches.some(({ condition, guard, body }) => {
      // A guard may have a reserved name, as `_COMMON_H` is. A default for a compiler's macro guards nothing else.
      const isGuard = guard !== undefined && branches.length === 1 && body.length > 1;
      if (isGuard && macros.get(guard).every((definition) => definition === compilersOwn))
        macros.set(guard, [undefined]);
      const holds = condition ? macros.holds(condition(), (name) => find(name, path) !== undefined) : true;
      if (holds !== false) possible.push(() => obey(body, path, depth + 1));
      return holds;
    });
    if (!isSettled) possible.push(() => {});
    if (possible.length > 1) macros.followEach(possible);
    else possible[0]?.();
  }

  function obey(actions: Action[], path: string, depth: number): void {
    for (const action of actions) {
      isEndless ||= depth > 3 * maxDepth;
      if (actionsLeft-- < 0 || depth > 3 * maxDepth) return;
      if (action.kind === 'macro') macros.set(action.name, action.definitions);
      else if (action.kind === 'once') macros.set(onceName(path), [compilersOwn]);
      else if (action.kind === 'conditional') choose(action.branches, path, depth);
      else if (action.kind === 'test') find(action.name, path);
      else if (action.kind === 'include') {
        const { site, operand } = action;
        const names = site?.name === undefined ? macros.headerNames(operand()) : [site.name];
        const visits = names
          .flatMap((name) => find(name, path, site) ?? [])
          .map((file) => () => visit(file, depth + 1));
        if (visits.length > 1) macros.followEach(visits);
        else visits[0]?.();
      } else {
        const pushed = pushedName(action.name);
        if (action.kind === 'pop') macros.set(action.name, macros.get(pushed));
        else macros.set(pushed, [...new Set([...macros.get(pushed), ...macros.get(action.name)])]);
      }
    }
  }

  for (const root of roots) visit(root, 0);
}

// `#pragma once`, and every definition that `#pragma push_macro` has saved, are kept as macros that C cannot spell.
const onceName = (path: string) => `once ${path}`;
const pushedName = (name: string) => `pushed ${name}`;
