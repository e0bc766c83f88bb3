import type { Position } from '../outcome';
import type { TypeSyntax } from '../source/ast';
import { membersOf, type UnitModel } from '../source/model';
import type { FileOutline, OutlineEntry, SymbolKind } from './symbol';

/** More would swamp the page, and nobody reads such a list. */
const maxEntries = 5000;

function entry(
  kind: SymbolKind,
  name: string,
  position: Position,
  span: Position[] = [],
  type?: TypeSyntax,
): OutlineEntry {
  const lines = [position, span[0], span.at(-1)].flatMap((place) =>
    place?.file === position.file ? [place.line] : [],
  );
  const members = type?.kind === 'record' ? membersOf(type.fields) : type?.kind === 'enum' ? type.enumerators : [];
  const children = members
    .filter((member) => member.name && member.position.file === position.file)
    .map((member) => entry(type?.kind === 'enum' ? 'constant' : 'field', member.name, member.position));
  return { name, kind, position, firstLine: Math.min(...lines), lastLine: Math.max(...lines), children };
}

export function outlineOf(unit: UnitModel, file: string): FileOutline {
  const entries: OutlineEntry[] = [];
  for (const { name, position, start, end, isKernel, isDefinition } of unit.functions) {
    if (position.file === file && isDefinition)
      entries.push(entry(isKernel ? 'kernel' : 'function', name, position, [start, end]));
  }
  for (const { name, position, type, isTypedef } of [...unit.typedefs.values(), ...unit.variables.values()]) {
    if (position.file === file)
      entries.push(entry(isTypedef ? 'type' : 'variable', name, position, unit.sources.get(name), type));
  }
  const listed = new Set(entries.map(({ name }) => unit.sources.get(name)));
  for (const [tag, type] of unit.tags) {
    const tokens = unit.sources.get(tag);
    if (type.position.file === file && !listed.has(tokens))
      entries.push(entry('type', tag, type.position, tokens, type));
  }
  for (const { name, position, body } of unit.preprocessed.definitions) {
    if (position?.file === file) entries.push(entry('macro', name, position, body));
  }
  return {
    entries: entries.sort((a, b) => a.position.line - b.position.line).slice(0, maxEntries),
    inactive: unit.preprocessed.inactive.filter((range) => range.file === file),
  };
}
