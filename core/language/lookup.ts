import type { Position } from '../outcome';
import { memberOf } from '../source/check/types';
import { linesOf, type ProgramModel, type UnitModel } from '../source/model';
import { type Cursor, cursorAt, openingIndex } from './cursor';
import { listMembers, selectedType } from './members';
import { describeMember, type Namespace, namespaceOf, tagNames, visibleNames } from './names';
import { functionAt, localsAt } from './scope';
import { bodySnippets, programSnippets } from './snippets';
import type { CallHelp, Completions, SymbolInfo } from './symbol';

const maxCompletions = 200;
const directives = 'include define undef if ifdef ifndef elif else endif pragma error'.split(' ');

const listed = (symbols: SymbolInfo[]) =>
  namespaceOf(new Map(symbols.map((symbol) => [symbol.name, symbol])), (symbol) => symbol);
const keywords = (names: string[]) => [listed(names.map((name) => ({ name, kind: 'keyword', declarations: [] })))];

/** The names that fit after `.`, `struct`, `#` and the like. */
function specialNames(unit: UnitModel, cursor: Cursor, at: Position): Namespace[] | undefined {
  const { before, inDirective } = cursor;
  const last = before.at(-1)?.text ?? '';
  if (inDirective && before.length === 1) return keywords(directives);
  if (inDirective && before[1]?.text === 'include') return before.length > 2 ? [] : undefined;
  if (inDirective && last === 'pragma') return keywords(['unroll', 'once', 'OPENCL EXTENSION', 'OPENCL FP_CONTRACT']);
  if (inDirective && last === 'EXTENSION')
    return keywords([...unit.preprocessed.macros.keys()].filter((name) => name.startsWith('cl_')));
  if (inDirective && last === ':' && before[1]?.text === 'pragma') return keywords(['enable', 'disable']);
  if (/^(struct|union|enum)$/.test(last)) return [tagNames(unit, last)];
  const type = selectedType(unit, localsAt(unit, at), before);
  if (!type || type === 'unknown') return type && [];
  const describe = (name: string) => {
    const member = memberOf(type, name);
    return member && describeMember(unit, member);
  };
  return [{ names: () => listMembers(type).map(({ name }) => name), describe }];
}

function find(namespaces: Namespace[], name: string): SymbolInfo | undefined {
  for (const namespace of namespaces) {
    const symbol = namespace.describe(name);
    if (symbol) return symbol;
  }
  return undefined;
}

export function completeAt(model: ProgramModel, unit: UnitModel, at: Position): Completions {
  const cursor = cursorAt(unit, at);
  if (cursor.inLiteral) return { symbols: [], incomplete: false };
  const namespaces = specialNames(unit, cursor, at) ?? [
    ...visibleNames(model, unit, localsAt(unit, at)),
    listed(functionAt(unit, at) ? bodySnippets() : programSnippets()),
  ];
  const typed = cursor.word?.text.slice(0, at.column - cursor.word.column).toLowerCase() ?? '';
  const starting = new Set<string>();
  const others = new Set<string>();
  for (const namespace of namespaces) {
    for (const name of namespace.names()) {
      if (name.toLowerCase().startsWith(typed)) starting.add(name);
      else if (isScatteredIn(typed, name.toLowerCase())) others.add(name);
    }
  }
  const names = [...starting, ...others];
  return {
    symbols: names.slice(0, maxCompletions).flatMap((name) => find(namespaces, name) ?? []),
    incomplete: names.length > maxCompletions,
  };
}

/** Whether a name has the typed letters in order, as `get_global_id` has `ggi`. */
function isScatteredIn(typed: string, name: string): boolean {
  let from = 0;
  for (const letter of typed) if ((from = name.indexOf(letter, from) + 1) === 0) return false;
  return true;
}

/** The comment that ends a definition's line, or that stands right above it. */
function commentOn(unit: UnitModel, { file, line }: Position): string | undefined {
  const lines = linesOf(unit, file);
  const trailing = /[;,]\s*(\/[/*].*)$/.exec(lines[line - 1] ?? '')?.[1];
  let first = line - 1;
  while (/^\s*(\/\/|\/\*|\*(\s|\/|$))/.test(lines[first - 1] ?? '')) first--;
  const comment = (trailing ? [trailing] : lines.slice(first, line - 1)).join('\n');
  return comment.replace(/^[ \t]*(\/\/+|\/\*+|\*+(?!\/))[ \t]?|\*+\/[ \t]*$/gm, '').trim() || undefined;
}

function withComment(unit: UnitModel, symbol: SymbolInfo): SymbolInfo {
  const comment = symbol.position && commentOn(unit, symbol.position);
  return comment ? { ...symbol, description: [comment, symbol.description].join('\n').trim() } : symbol;
}

/** What the name, or the `#include`, at a position stands for. */
export function symbolAt(model: ProgramModel, unit: UnitModel, at: Position): SymbolInfo | undefined {
  const cursor = cursorAt(unit, at);
  const header = unit.preprocessed.includes.find(({ from, line }) => from === at.file && line === at.line);
  if (header?.path) {
    const position = { file: header.path, line: 1, column: 1 };
    return { name: header.name, kind: 'file', declarations: [], description: header.path, position };
  }
  if (!cursor.word) return undefined;
  const name = cursor.word.text;
  const special = specialNames(unit, cursor, at) ?? [];
  const isMember = /^(\.|->)$/.test(cursor.before.at(-1)?.text ?? '');
  const symbol = find([...special, ...(isMember ? [] : visibleNames(model, unit, localsAt(unit, at)))], name);
  return symbol && withComment(unit, symbol);
}

function signatureOf(declaration: string, name: string): CallHelp['signatures'][number] | undefined {
  const open = declaration.indexOf(`${name}(`) + name.length;
  if (open < name.length) return undefined;
  const parameters: [number, number][] = [];
  for (let index = open, start = open + 1, depth = 0; index < declaration.length; index++) {
    const letter = declaration[index];
    if (letter === '(') depth++;
    const closes = letter === ')' && --depth === 0;
    if (!closes && !(letter === ',' && depth === 1)) continue;
    if (index > start) parameters.push([start, index]);
    if (closes) return { label: declaration.slice(0, index + 1), parameters };
    start = index + 2;
  }
  return undefined;
}

/** The innermost known call whose arguments hold a position. */
export function callAt(model: ProgramModel, unit: UnitModel, at: Position): CallHelp | undefined {
  const { before } = cursorAt(unit, at);
  const namespaces = visibleNames(model, unit, new Map());
  for (let index = before.length - 1, commas = 0; index > 0; index--) {
    const text = before[index]?.text;
    if (text === ';' || text === '{' || text === '}') break;
    if (text === ')' || text === ']') index = openingIndex(before, index);
    if (text === ',') commas++;
    if (text !== '(' && text !== '[') continue;
    const symbol = text === '(' ? find(namespaces, before[index - 1]?.text ?? '') : undefined;
    const signatures = symbol?.declarations.flatMap((declaration) => signatureOf(declaration, symbol.name) ?? []) ?? [];
    if (symbol && signatures.length > 0) {
      const activeSignature = Math.max(
        0,
        signatures.findIndex(({ parameters }) => parameters.length > commas),
      );
      const { label = '', parameters = [] } = signatures[activeSignature] ?? {};
      const activeParameter = label.endsWith('...)') ? Math.min(commas, parameters.length - 1) : commas;
      return { signatures, description: withComment(unit, symbol).description, activeSignature, activeParameter };
    }
    commas = 0;
  }
  return undefined;
}
