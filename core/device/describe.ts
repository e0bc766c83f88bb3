// Properties as people read them: grouped, with units, searched, and compared between devices.
import { formatBytes, formatCount } from '../format';
import type { DeviceInfo, InfoValue } from './device';
import { properties } from './info';
import type { Property, Unit } from './property';

export interface ValueItem {
  text: string;
  /** Some other device in the comparison lacks it. */
  isDistinct: boolean;
}

export interface PropertyRow {
  name: string;
  label: string;
  /** One for each device; absent where the device does not report the property. */
  values: (ValueItem[] | undefined)[];
  differs: boolean;
}

export interface PropertyGroup {
  title: string;
  rows: PropertyRow[];
}

const ENUMERATOR =
  /^CL_(?:FP|EXEC|QUEUE|UNIFIED_SHARED_MEMORY|COMMAND_BUFFER_CAPABILITY|MUTABLE_DISPATCH|EXTERNAL_MEMORY_HANDLE|SEMAPHORE_(?:TYPE|HANDLE)|DEVICE_(?:TYPE|SVM|ATOMIC|QUEUE|PARTITION|AFFINITY_DOMAIN|FEATURE_FLAG|TERMINATE_CAPABILITY|INTEGER_DOT_PRODUCT_INPUT))?_?(\w+?)(?:_KHR|_INTEL)?$/;

/** `CL_FP_ROUND_TO_ZERO` reads `round to zero`. */
const plainWords = (name: string) =>
  ENUMERATOR.exec(name)?.[1]
    ?.toLowerCase()
    .replaceAll('_', ' ')
    .replace(/\b([cg]pu|fma|numa|fd|l\d)\b/g, (acronym) => acronym.toUpperCase()) ?? name;

function withUnit(amount: number | string, unit: Unit | undefined): string {
  const count = formatCount(BigInt(amount));
  if (!unit) return count;
  const exact = `${count} ${unit}`;
  return unit === 'bytes' && Number(amount) >= 1024 ? `${formatBytes(Number(amount))} (${exact})` : exact;
}

function textsOf(value: InfoValue, { unit }: Property): string[] {
  if (typeof value === 'boolean') return [value ? 'yes' : 'no'];
  if (value === '' || (Array.isArray(value) && value.length === 0)) return ['none'];
  if (Array.isArray(value)) {
    const texts = value.map((item) =>
      typeof item === 'number' ? `${item}${unit ? ` ${unit}` : ''}` : plainWords(item),
    );
    return typeof value[0] === 'number' ? [texts.join(', ')] : texts;
  }
  return [typeof value === 'number' || unit ? withUnit(value, unit) : plainWords(value)];
}

function rowOf(property: Property, infos: DeviceInfo[]): PropertyRow {
  const texts = infos.map((info) => {
    const value = info[property.name];
    return value === undefined ? undefined : textsOf(value, property);
  });
  const values = texts.map((own) =>
    own?.map((text) => ({ text, isDistinct: texts.some((other) => !other?.includes(text)) })),
  );
  const differs = values.some((items) => items?.some((item) => item.isDistinct));
  return { name: property.name, label: property.label, values, differs };
}

/** A word must be in the row's names or in a value. Of a list, only the matching items are kept. */
function narrowed(row: PropertyRow, group: string, words: string[]): PropertyRow {
  const names = `${group} ${row.label} ${row.name}`.toLowerCase();
  const rest = words.filter((word) => !names.includes(word));
  const matches = ({ text }: ValueItem) => rest.every((word) => text.toLowerCase().includes(word));
  const isFound = row.values.some((items) => items?.some(matches));
  const isList = row.values.some((items) => items && items.length > 1);
  return { ...row, values: isFound ? row.values.map((items) => (isList ? items?.filter(matches) : items)) : [] };
}

export function describeDevices(infos: DeviceInfo[], { search = '', onlyDifferences = false } = {}): PropertyGroup[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const groups = new Map<string, PropertyRow[]>();
  for (const property of properties) {
    const row = narrowed(rowOf(property, infos), property.group, words);
    if (row.values.length === 0 || (onlyDifferences && !row.differs)) continue;
    groups.set(property.group, [...(groups.get(property.group) ?? []), row]);
  }
  return Array.from(groups, ([title, rows]) => ({ title, rows }));
}
