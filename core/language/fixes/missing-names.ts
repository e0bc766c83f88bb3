import type { Expression, Item, Statement, TypeSyntax } from '../../source/ast';
import { builtInTypeNames, isKeyword } from '../../source/keywords';
import type { UnitModel } from '../../source/model';
import { undefinedWord } from '../../source/parse/reader';
import { baseTypeOf, type Visitor, walk } from '../../source/walk';
import { builtIns } from '../built-ins/table';
import { isReserved } from './facts';

/**
 * How a name is used. An `object` is assigned to or looked into, and a `modifier` stands where `static` would. An
 * `unclear` name is only in code that does not parse, which no value for it would mend.
 */
export type Role = 'unclear' | 'value' | 'object' | 'call' | 'type' | 'modifier';

interface Usage {
  used: Map<string, Role>;
  /** Anywhere, in any scope. A macro of such a name would break its declaration. */
  declared: Set<string>;
}

const strength: Role[] = ['unclear', 'value', 'object', 'call', 'type', 'modifier'];

function note(used: Usage['used'], name: string, role: Role): void {
  if (strength.indexOf(role) >= strength.indexOf(used.get(name) ?? 'unclear')) used.set(name, role);
}

/** The operand that must be a variable, a pointer or a vector, and so cannot be a plain number. */
function objectIn(expression: Expression): Expression | undefined {
  if ('target' in expression) return expression.target;
  if ('base' in expression) return expression.base;
  return expression.kind === 'unary' && '*&'.includes(expression.operator) ? expression.operand : undefined;
}

function usageIn(item: Item): Usage {
  const { used, declared }: Usage = { used: new Map(), declared: new Set() };
  /** The parts of statements that do not parse, which say nothing certain about a name's role. */
  const broken = new Set<Statement>();
  let isClear = true;
  const noteUse = (name: string, role: Role) => note(used, name, isClear ? role : 'unclear');

  const visitor: Visitor = {
    statement(statement) {
      if (statement.kind === 'unknown' && statement.what !== undefinedWord) {
        if (statement.partial) broken.add(statement.partial);
        statement.tokens.forEach(({ kind, text }, index, tokens) => {
          const isMember = /^(\.|->|struct|union|enum|goto)$/.test(tokens[index - 1]?.text ?? '');
          if (kind === 'name' && !isMember && !isKeyword(text) && !used.has(text)) used.set(text, 'unclear');
        });
      } else if (statement.kind === 'unknown')
        for (const { text } of statement.strayWords ?? []) note(used, text, 'modifier');
      isClear = !broken.has(statement);
      if (statement.kind === 'declare') for (const { name } of statement.declarations) declared.add(name);
      if (statement.kind === 'label') declared.add(statement.label);
    },
    expression(expression) {
      if (expression.kind === 'name' && !expression.local) noteUse(expression.name, 'value');
      if (expression.kind === 'call') noteUse(expression.callee, 'call');
      const object = objectIn(expression);
      if (object?.kind === 'name' && !object.local) noteUse(object.name, 'object');
    },
    type(type) {
      if (type.kind === 'named' && type.position) noteUse(type.name, 'type');
      const members = type.kind === 'record' ? type.fields : type.kind === 'enum' ? type.enumerators : [];
      for (const { name } of type.kind === 'function' ? type.parameters : members) declared.add(name);
    },
  };
  for (const statement of statementsOf(item)) walk(statement, visitor);
  return { used, declared };
}

const statementsOf = (item: Item) =>
  item.kind !== 'function' ? [item] : item.body ? [item.head, item.body] : [item.head];

const usages = new WeakMap<Item, Usage>();

/** Whether a unit gives a name a meaning that lasts to its end. */
export const provides = (unit: UnitModel, name: string) =>
  !!unit.preprocessed.macros.get(name)?.position || unit.sources.has(name) || unit.functionsNamed(name).length > 0;

/** The names that a unit uses and never declares. A compiler lists only its first errors; this lists them all. */
export function missingNames(unit: UnitModel): Map<string, Role> {
  const missing = new Map<string, Role>();
  const declared = new Set(unit.functions.map(({ name }) => name));
  for (const item of unit.items) {
    const usage = usages.get(item) ?? usageIn(item);
    usages.set(item, usage);
    for (const [name, role] of usage.used) note(missing, name, role);
    for (const name of usage.declared) declared.add(name);
  }
  for (const name of missing.keys()) {
    const isKnown = builtIns().has(name) || builtInTypeNames.has(name) || isReserved(name);
    if (isKnown || declared.has(name)) missing.delete(name);
  }
  return missing;
}

/** What code does with the values of a type that it lacks. */
export interface TypeUse {
  members: Set<string>;
  /** It has an index, a shift or another operation that takes only integers. */
  needsInteger: boolean;
  /** It is indexed or dereferenced itself. */
  needsPointer: boolean;
}

export function usesOfType(unit: UnitModel, name: string): TypeUse {
  const uses: TypeUse = { members: new Set(), needsInteger: false, needsPointer: false };
  const isIt = (type?: TypeSyntax) => type?.kind === 'named' && type.name === name;
  const has = (operand: Expression) => isIt(unit.typeOf(operand));
  const expression = (part: Expression) => {
    if (part.kind === 'member') {
      const base = unit.typeOf(part.base);
      if (base && isIt(part.throughPointer ? baseTypeOf(base) : base)) uses.members.add(part.name);
      uses.needsPointer ||= part.throughPointer && isIt(base);
    } else if (part.kind === 'index') {
      uses.needsInteger ||= has(part.index);
      uses.needsPointer ||= has(part.base);
    } else if (part.kind === 'unary') {
      uses.needsInteger ||= part.operator === '~' && has(part.operand);
      uses.needsPointer ||= part.operator === '*' && has(part.operand);
    } else if ((part.kind === 'binary' || part.kind === 'assign') && /^([%&|^]|<<|>>)$/.test(part.operator ?? ''))
      uses.needsInteger ||= (part.kind === 'binary' ? [part.left, part.right] : [part.target, part.value]).some(has);
  };
  for (const { body } of unit.functions) if (body) walk(body, { expression });
  return uses;
}
