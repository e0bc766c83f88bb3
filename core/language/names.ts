import type { Binding, Declaration, Enumerator, FunctionSyntax } from '../source/ast';
import { enumeratorValue } from '../source/check/constant';
import type { Member } from '../source/check/types';
import { expandWith } from '../source/expand';
import { spell } from '../source/lex';
import { type Macro, macroHead } from '../source/macro';
import { findFunction, type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { builtIns } from './built-ins/table';
import { spellDeclaration, spellFields, spellFunction } from './spell-type';
import type { SymbolInfo } from './symbol';

/** The names of one kind. A symbol is described only when it is asked for. */
export interface Namespace {
  names(): Iterable<string>;
  describe(name: string): SymbolInfo | undefined;
}

const maxMacroText = 400;
const shortened = (text: string) => (text.length > maxMacroText ? `${text.slice(0, maxMacroText)} …` : text);

export function namespaceOf<Entry>(
  entries: ReadonlyMap<string, Entry>,
  describe: (entry: Entry, name: string) => SymbolInfo,
): Namespace {
  return {
    names: () => entries.keys(),
    describe(name) {
      const entry = entries.get(name);
      return entry && describe(entry, name);
    },
  };
}

export function describeMember(unit: UnitModel, { name, type, position }: Member): SymbolInfo {
  return { name, kind: 'field', declarations: [spellDeclaration(unit, type, name)], position };
}

function describeDeclaration(unit: UnitModel, declaration: Declaration): SymbolInfo {
  const { name, type, position, isTypedef } = declaration;
  if (!isTypedef) return { ...describeMember(unit, declaration), kind: 'variable' };
  const fields = spellFields(unit, resolveType(unit, type));
  const text = fields ? `${fields} ${name}` : spellDeclaration(unit, type, name);
  return { name, kind: 'type', declarations: [`typedef ${text}`], position };
}

function describeEnumerator(unit: UnitModel, enumerator: Enumerator): SymbolInfo {
  const { name, position } = enumerator;
  const value = enumeratorValue(unit, enumerator)?.value;
  return { name, kind: 'constant', declarations: [value === undefined ? name : `${name} = ${value}`], position };
}

function describeMacro(unit: UnitModel, macro: Macro): SymbolInfo {
  const body = spell(macro.body);
  const expanded = macro.parameters ? body : spell(expandWith(macro.body, unit.preprocessed.macros));
  const origin = macro.position ? '' : (builtIns().get(macro.name)?.description ?? 'Defined by the pad or the device.');
  return {
    name: macro.name,
    kind: 'macro',
    declarations: [shortened(`#define ${macroHead(macro)} ${body}`.trim())],
    description: [origin, expanded === body ? '' : `Expands to ${shortened(expanded)}`].join(' ').trim() || undefined,
    position: macro.position,
  };
}

function describeFunction(model: ProgramModel, unit: UnitModel, name: string, overloads: FunctionSyntax[]): SymbolInfo {
  const definitions = overloads.filter((entry) => entry.isDefinition);
  return {
    name,
    kind: overloads.some((entry) => entry.isKernel) ? 'kernel' : 'function',
    declarations: (definitions.length > 0 ? definitions : overloads.slice(-1)).map((entry) =>
      spellFunction(unit, entry),
    ),
    position: (definitions[0] ?? findFunction(model, name)?.definition ?? overloads[0])?.position,
  };
}

/** After `struct`, `union` or `enum`. */
export function tagNames(unit: UnitModel, keyword: string): Namespace {
  const tags = [...unit.tags].filter(([tag]) => tag.startsWith(`${keyword} `));
  return namespaceOf(new Map(tags.map(([tag, type]) => [tag.slice(keyword.length + 1), type])), (type, name) => ({
    name,
    kind: 'type',
    declarations: [spellFields(unit, type) ?? `${keyword} ${name}`],
    position: type.position,
  }));
}

/** Every ordinary name, the nearest scope first. */
export function visibleNames(model: ProgramModel, unit: UnitModel, locals: Map<string, Binding>): Namespace[] {
  const declarations = (entries: Map<string, Binding>) =>
    namespaceOf(entries, (entry) =>
      'type' in entry ? describeDeclaration(unit, entry) : describeEnumerator(unit, entry),
    );
  const macros = (entries: ReadonlyMap<string, Macro>) => namespaceOf(entries, (macro) => describeMacro(unit, macro));
  const { definitions, macros: inForce } = unit.preprocessed;
  const functions = new Map<string, FunctionSyntax[]>();
  for (const entry of unit.functions) functions.set(entry.name, [...(functions.get(entry.name) ?? []), entry]);
  const undefinedLater = definitions.filter(({ name }) => !inForce.has(name));
  return [
    declarations(locals),
    macros(inForce),
    namespaceOf(functions, (overloads, name) => describeFunction(model, unit, name, overloads)),
    declarations(unit.variables),
    declarations(unit.typedefs),
    declarations(unit.enumerators),
    macros(new Map(undefinedLater.map((macro) => [macro.name, macro]))),
    namespaceOf(builtIns(), (builtIn) => builtIn),
  ];
}
