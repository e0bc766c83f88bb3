import * as z from 'zod/mini';
import type { PadPath } from '../outcome';
import { padSchema, type PathRole, pathRoles } from './schema';

/** A place in a pad that holds a path, relative to the pad. */
export interface PathField {
  at: PadPath;
  role: PathRole;
  path: string;
}

function fieldsIn(schema: z.core.$ZodType | undefined, value: unknown, at: PadPath): PathField[] {
  if (!schema) return [];
  const role = pathRoles.get(schema);
  if (role) return typeof value === 'string' ? [{ at, role, path: value }] : [];
  if (schema instanceof z.ZodMiniOptional) return fieldsIn(schema.def.innerType, value, at);
  if (schema instanceof z.ZodMiniLazy) return fieldsIn(schema.def.getter(), value, at);
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, entry]) => {
    if (schema instanceof z.ZodMiniArray) return fieldsIn(schema.def.element, entry, [...at, Number(key)]);
    if (schema instanceof z.ZodMiniRecord) return fieldsIn(schema.def.valueType, entry, [...at, key]);
    const isKnown = schema instanceof z.ZodMiniObject && Object.hasOwn(schema.shape, key);
    return isKnown ? fieldsIn(schema.shape[key], entry, [...at, key]) : [];
  });
}

/** Every field that the schema marks as a path. The pad need not be valid. `parseOptions` finds those in `options`. */
export const pathsInPad = (pad: unknown): PathField[] => fieldsIn(padSchema, pad, []);
