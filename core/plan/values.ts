import * as z from 'zod/mini';
import { encodeValue } from '../data/encode';
import type { Scope } from '../expr/evaluate';
import { type Json, Refusal } from '../outcome';
import { addressingModes, filterModes, type SamplerSettings } from '../types/sampler';
import type { KernelArg } from '../types/signature';
import type { PlannedArg } from './plan';
import { wholeNumber } from './scope';

const size = z.union([z.number(), z.string()]);
const localRoom = z.union([z.strictObject({ count: size }), z.strictObject({ bytes: size })]);

const sampler = z.partial(
  z.strictObject({ normalized: z.boolean(), addressing: z.enum(addressingModes), filter: z.enum(filterModes) }),
);

function samplerOf(value: Json): SamplerSettings {
  const parsed = z.safeParse(sampler, value);
  if (!parsed.success) {
    throw new Refusal(
      `a sampler is an object with "normalized" (true or false), "addressing" (${addressingModes.join(', ')}) and "filter" (${filterModes.join(', ')}).`,
    );
  }
  const settings = { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest', ...parsed.data } as const;
  if (settings.addressing.endsWith('repeat') && !settings.normalized) {
    throw new Refusal(`${settings.addressing} addressing needs "normalized": true.`);
  }
  return settings;
}

function localBytesOf(value: Json, elementBytes: number | undefined, scope: Scope): number {
  const room = z.safeParse(localRoom, value).data;
  if (!room) throw new Refusal('a local pointer takes only a size: { "count": N } or { "bytes": N }.');
  if ('bytes' in room) return wholeNumber(room.bytes, scope, 1);
  if (elementBytes === undefined) throw new Refusal('a void pointer has no elements to count. Use { "bytes": N }.');
  return wholeNumber(room.count, scope, 1) * elementBytes;
}

/** An argument that is no buffer, from the pad's notation. */
export function planValue(
  arg: Extract<KernelArg, { kind: 'value' | 'local' | 'sampler' }>,
  value: Json,
  scope: Scope,
): PlannedArg {
  const { name } = arg;
  switch (arg.kind) {
    case 'value':
      return { name, kind: 'value', type: arg.valueType, bytes: encodeValue(value, arg.valueType, scope) };
    case 'local':
      return { name, kind: 'local', sizeBytes: localBytesOf(value, arg.element?.sizeBytes, scope) };
    case 'sampler':
      return { name, kind: 'sampler', ...samplerOf(value) };
  }
}

/** Text from `--set`. A vector's lanes may come with commas alone, and a struct comes as JSON. */
export function typedValue(text: string, arg: KernelArg): Json {
  if (/^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text) as Json;
    } catch {
      throw new Refusal(`--set ${arg.name}: ${text} is not valid JSON. Quote its names and expressions.`);
    }
  }
  const isVector = arg.kind === 'value' && arg.valueType.kind === 'numeric' && arg.valueType.width > 1;
  return isVector && /^[^(]*,/.test(text) ? text.split(/,(?![^(]*\))/) : text;
}
