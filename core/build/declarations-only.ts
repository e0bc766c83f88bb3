import type { Declaration, FunctionSyntax, Item, Statement } from '../source/ast';
import type { UnitModel } from '../source/model';
import { expressionText, printItems, typeText } from '../source/print/print';
import { baseTypeOf, walk } from '../source/walk';

/** Code that the tree cannot represent is printed as it stands, so it could be anything. */
function isUnderstood(item: Item): boolean {
  let understood = true;
  const check = ({ kind }: { kind: string }) => void (understood &&= kind !== 'unknown' && kind !== 'statements');
  walk(item.kind === 'function' ? item.head : item, { statement: check, expression: check, type() {} });
  return understood;
}

/** The typedefs, and the types that a variable's declaration defines, without the variable. */
function typesIn(declarations: Declaration[]): Declaration[] {
  const [first] = declarations;
  if (!first || first.isTypedef) return declarations;
  const type = baseTypeOf(first.type);
  const { position, start, end } = first;
  return type.kind === 'record' || type.kind === 'enum' ? [{ name: '', type, position, start, end }] : [];
}

function emptyKernel({ name, parameters, attributes }: FunctionSyntax): string {
  const sizes = attributes.find((attribute) => attribute.name === 'reqd_work_group_size')?.args.map(expressionText);
  const required = sizes ? `__attribute__((reqd_work_group_size(${sizes.join(', ')}))) ` : '';
  return `kernel ${required}void ${name}(${parameters.map((each) => typeText(each.type, each.name)).join(', ')}) {}\n`;
}

/** A variable's definition, unless working it out could have an effect. An attribute could make it a constructor. */
function inertVariable({ name, type, init }: Declaration, item: Statement): string {
  let isInert = baseTypeOf(type).kind === 'named';
  const check = ({ kind }: { kind: string }) => void (isInert &&= !['call', 'assign', 'update'].includes(kind));
  walk(item, { expression: check, type() {} });
  const text = `${typeText(type, name)}${init ? ` = ${expressionText(init)}` : ''};\n`;
  return isInert && isUnderstood(item) && !text.includes('__attribute') ? text : '';
}

function declaredPart(item: Item): string {
  if (item.kind === 'function')
    return item.isKernel && item.isDefinition && isUnderstood(item) ? emptyKernel(item) : '';
  if (item.kind === 'pragma') return /^(pack\b|OPENCL EXTENSION)/.test(item.text) ? printItems([item]).text : '';
  const types = item.kind === 'declare' ? { ...item, declarations: typesIn(item.declarations) } : undefined;
  return types?.declarations.length && isUnderstood(types) ? printItems([types]).text : '';
}

/**
 * A program with the unit's types and kernels, and none of its code. A driver can describe it safely. It has only the
 * variables that those mention, as `float weights[sizeof(table)]` does.
 */
export function declarationsOnly(unit: UnitModel): string {
  const printed: string[] = [];
  const mentioned = new Set<string>();
  const keep = (text: string) => {
    printed.push(text);
    for (const word of text.match(/[\w$]+/g) ?? []) mentioned.add(word);
  };
  // Backwards, because a name is declared before it is used.
  for (const item of [...unit.items].reverse()) {
    if (item.kind === 'declare') {
      const variables = [...item.declarations].reverse().filter(({ isTypedef }) => !isTypedef);
      for (const variable of variables) if (mentioned.has(variable.name)) keep(inertVariable(variable, item));
    }
    keep(declaredPart(item));
  }
  return printed.reverse().join('');
}
