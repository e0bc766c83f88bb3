// Matches the names of a file's columns or fields with the lanes of a type.
import { Refusal } from '../../outcome';
import { type ClType, lanesOf } from '../../types/cl-type';

/** `Pos.X`, `pos_x` and `pos x (mm)` all give `.pos.x`. */
function pathOf(name: string): string {
  const parts = name.replace(/\s+[([].*[)\]]$/, '').match(/[\p{L}\p{N}]+/gu) ?? [];
  return parts.map((part) => `.${part.toLowerCase()}`).join('');
}

/** For each lane, the paths that mean it. A vector's lane is `x`, `s0` or `0`. */
function pathsOfLanes(type: ClType, prefixes = ['']): string[][] {
  const under = (...parts: string[]) => prefixes.flatMap((prefix) => parts.map((part) => prefix + pathOf(part)));
  if (type.kind === 'array')
    return Array.from({ length: type.length }, (_, index) => pathsOfLanes(type.element, under(`${index}`))).flat();
  if (type.kind === 'struct')
    return type.fields.flatMap(({ name, type: inner }) => {
      const paths = pathsOfLanes(inner, under(name));
      // A file may hold any field of several lanes as one flat array.
      return paths.length > 1 ? paths.map((own, index) => [...own, ...under(`${name}.${index}`)]) : paths;
    });
  if (type.width === 1) return [prefixes];
  return Array.from({ length: type.width }, (_, lane) =>
    under(`${lane}`, `s${lane.toString(16)}`, ...(type.width <= 4 ? ['xyzw'.charAt(lane)] : [])),
  );
}

/** A path and its endings: `.a.b.c`, `.b.c` and `.c`. An index alone names nothing. */
const endingsOf = (path: string) => [...path.matchAll(/\.(?=\D)/g)].map(({ index }) => path.slice(index));

/** For each lane of the type, the index of the name that means it, where one does. */
export function findLanes(names: readonly string[], type: ClType): (number | undefined)[] {
  const [lanes, paths] = [lanesOf(type), pathsOfLanes(type)];
  const found: (number | undefined)[] = lanes.map(() => undefined);
  const match = (keysOfLane: (lane: number) => string[], keysOfName: (name: string) => string[]) => {
    const taken = new Set(found);
    const byKey = new Map<string, { lanes: Set<number>; names: Set<number> }>();
    const entry = (key: string) => byKey.get(key) ?? byKey.set(key, { lanes: new Set(), names: new Set() }).get(key)!;
    found.forEach(
      (index, lane) => index === undefined && keysOfLane(lane).forEach((key) => entry(key).lanes.add(lane)),
    );
    names.forEach((name, index) => taken.has(index) || keysOfName(name).forEach((key) => entry(key).names.add(index)));
    for (const {
      lanes: [lane, otherLane],
      names: [index, otherName],
    } of byKey.values()) {
      if (lane === undefined || index === undefined || otherLane !== undefined || otherName !== undefined) continue;
      if (found[lane] === undefined && !taken.has(index)) taken.add((found[lane] = index));
    }
  };
  const [ofLane, ofName] = [(lane: number) => paths[lane] ?? [], (name: string) => [pathOf(name)]];
  // From the strictest reading to the loosest, so that fields which differ only in case or depth stay apart.
  match(
    (lane) => [lanes[lane]?.name ?? ''],
    (name) => [name],
  );
  match(ofLane, ofName);
  match((lane) => ofLane(lane).flatMap(endingsOf), ofName);
  match(ofLane, (name) => endingsOf(pathOf(name)));
  return found;
}

const maxListed = 24;
const listed = (names: readonly string[]) =>
  names.slice(0, maxListed).join(', ') + (names.length > maxListed ? ', …' : '');

/** For each lane, the index of its name. Undefined when the names say nothing, so that they are taken in order. */
export function matchLanes(names: readonly string[], type: ClType, noun: 'columns' | 'fields'): number[] | undefined {
  const lanes = lanesOf(type);
  if (lanes.length < 2) return undefined;
  const found = findLanes(names, type);
  const matched = found.filter((index) => index !== undefined);
  if (matched.length === lanes.length && names.length === lanes.length) return matched;
  // A vector's lanes have no meaning of their own, so `x, y, z, mass` may fill a float4, and a wide row several.
  const isInOrder = names.length % lanes.length === 0 && found.every((index, lane) => (index ?? lane) === lane);
  if (matched.length === 0 || (type.kind === 'numeric' && isInOrder)) return undefined;
  throw new Refusal(
    `its ${noun} are ${listed(names)}, and ${type.name} has ${listed(lanes.map(({ name }) => name))}. Only some of them match. Give the file the same names.`,
  );
}
