import {
  attributeWords,
  builtInTypeNames,
  specifierWords,
  integerWords,
  qualifierWords,
  syntaxWords,
} from '../../source/keywords';
import { closingIndex, type Token } from '../../source/lex';
import type { UnitModel } from '../../source/model';
import { builtIns } from '../built-ins/table';
import { isReserved } from './facts';

// Code that lacks its macros and types seldom parses, so names are judged by their neighbours.

/** How a name is used. A `modifier` stands where `static` or `restrict` would. */
export type Role = 'value' | 'call' | 'type' | 'modifier';

interface Usage {
  used: Map<string, Role>;
  declared: Set<string>;
}

const strength: Role[] = ['value', 'call', 'type', 'modifier'];
const isTypeWord = (text: string) => builtInTypeNames.has(text) || integerWords.has(text);
const isQualifier = (text: string) => qualifierWords.has(text) || specifierWords.has(text);
const isKeyword = (text: string) => isTypeWord(text) || isQualifier(text) || syntaxWords.has(text);
const expectsValue = (text: string) => /^(return|else|case|do|sizeof)$/.test(text);

function usageIn(tokens: Token[]): Usage {
  const usage: Usage = { used: new Map(), declared: new Set() };
  let parametersEnd = -1;
  const text = (index: number) => tokens[index]?.text ?? ';';
  const isName = (index: number) => tokens[index]?.kind === 'name';
  const afterStars = (index: number, step: number) => {
    while (text(index) === '*') index += step;
    return index;
  };
  /** Whether `T *name` is a declaration, where `a * B` is a product. */
  const isPointerType = (type: number, name: number) =>
    isTypeWord(text(type)) ||
    isQualifier(text(type)) ||
    isQualifier(text(type - 1)) ||
    /^([;{}]|struct|union|typedef)$/.test(text(type - 1)) ||
    (parametersEnd > type && /^[(,]$/.test(text(type - 1))) ||
    (text(name) === ')' && !expectsValue(text(type)));

  function roleAt(index: number): Role {
    const next = text(index + 1);
    if (isName(index + 1) && !attributeWords.has(next)) {
      const beforeType =
        isTypeWord(next) || /^(struct|(__)?kernel)$/.test(next) || (isName(index + 2) && !isKeyword(next));
      return beforeType || text(index - 1) === '*' ? 'modifier' : 'type';
    }
    if (isQualifier(text(index - 1)) && next === '*') return 'type';
    if (next === '(') return 'call';
    const isBracketed = text(index - 1) === '(' && next === ')' && (!isName(index - 2) || text(index - 2) === 'return');
    const isCast = isBracketed && (tokens[index + 2]?.kind !== 'mark' || text(index + 2) === '(');
    return isCast || (next === '*' && isPointerType(index, afterStars(index + 1, 1))) ? 'type' : 'value';
  }

  let depth = 0;
  let declarationDepth = -1;
  let attributeEnd = -1;
  /** For each open brace, whether it is a struct's or a union's, after which come declarators. */
  const isRecord: boolean[] = [];
  let recordEnd: number | undefined;
  tokens.forEach(({ kind, text: name }, index) => {
    if (kind === 'mark' && '([{'.includes(name)) depth++;
    else if (kind === 'mark' && ')]}'.includes(name)) depth--;
    if (name === ';' || depth < declarationDepth) declarationDepth = -1;
    if (name === '{') isRecord.push([1, 2].some((back) => /^(struct|union)$/.test(text(index - back))));
    if (name === '}' && isRecord.pop()) recordEnd = index;
    if (attributeWords.has(name)) attributeEnd = closingIndex(tokens, index + 1);
    if (kind !== 'name' || isKeyword(name) || /^(\.|->|struct|union|enum)$/.test(text(index - 1))) return;
    if (index < attributeEnd && /^[a-z_]+$/.test(name)) return;
    const before = afterStars(index - 1, -1);
    const followsType =
      before === recordEnd ||
      (isName(before) && !expectsValue(text(before)) && (before === index - 1 || isPointerType(before, index)));
    const endsDeclarator = attributeWords.has(text(index + 1)) || (!isName(index + 1) && text(index + 1) !== '*');
    if (endsDeclarator && (followsType || (text(before) === ',' && depth === declarationDepth))) {
      usage.declared.add(name);
      if (text(index + 1) === '(') parametersEnd = closingIndex(tokens, index + 1);
      else if (index > parametersEnd) declarationDepth = depth;
    } else {
      const [known = 'value', role] = [usage.used.get(name), roleAt(index)];
      usage.used.set(name, strength.indexOf(role) > strength.indexOf(known) ? role : known);
    }
  });
  return usage;
}

const usages = new WeakMap<Token[], Usage>();

/** Whether a unit gives a name a meaning that lasts to its end. */
export const provides = (unit: UnitModel, name: string) =>
  !!unit.preprocessed.macros.get(name)?.position ||
  unit.sources.has(name) ||
  unit.functions.some((entry) => entry.name === name);

/** The names that a unit uses and never declares. A compiler lists only its first errors; this lists them all. */
export function missingNames(unit: UnitModel): Map<string, Role> {
  const all = unit.preprocessed.segments.map((segment) => {
    const usage = usages.get(segment) ?? usageIn(segment);
    usages.set(segment, usage);
    return usage;
  });
  const declared = new Set(unit.functions.map(({ name }) => name));
  for (const usage of all) for (const name of usage.declared) declared.add(name);
  const missing = new Map<string, Role>();
  for (const usage of all) {
    for (const [name, role] of usage.used) {
      if (declared.has(name) || unit.sources.has(name) || builtIns().has(name) || isReserved(name)) continue;
      if (strength.indexOf(role) >= strength.indexOf(missing.get(name) ?? 'value')) missing.set(name, role);
    }
  }
  return missing;
}
