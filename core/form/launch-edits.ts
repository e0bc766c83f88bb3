import type { Json, PadPath } from '../outcome';
import type { FormArg, FormStep, LaunchForm } from '../plan/form';
import { type ClType, scalars, type StructType } from '../types/cl-type';
import { textOfValue } from './field-text';
import { isObject, type JsonObject } from '../pad/unchecked';

export const dataKinds = ['fill', 'values', 'range', 'random', 'expr', 'file', 'buffer'] as const;
export type DataKind = (typeof dataKinds)[number];

export const toleranceKeys = ['rtol', 'atol', 'ulp'] as const;

const startingData: Record<DataKind, Json> = {
  fill: 0,
  values: [0],
  range: [0, 1],
  random: [0, 1],
  expr: 'i',
  file: '',
  buffer: '',
};

export const dataKindOf = (data: Json | undefined) =>
  isObject(data) ? dataKinds.find((kind) => kind in data) : undefined;

/** An `init` or `expect` of another kind, with the same tolerance. */
export function withDataKind(data: Json | undefined, kind: DataKind, value = startingData[kind]): JsonObject {
  const kept = Object.entries(isObject(data) ? data : {}).filter(([key]) =>
    toleranceKeys.some((other) => other === key),
  );
  return { [kind]: value, ...Object.fromEntries(kept) };
}

export function describeData(data: Json | undefined): string {
  const kind = dataKindOf(data);
  if (!kind || !isObject(data)) return 'zeros';
  if (kind === 'fill' && data.fill === 0) return 'zeros';
  return kind === 'fill'
    ? `all ${textOfValue(data.fill)}`
    : kind === 'file' || kind === 'expr'
      ? textOfValue(data[kind])
      : kind;
}

export const pathOfStep = (step: FormStep): PadPath =>
  (step.kind === 'launch' ? step.global : step.field).path.slice(0, -1);

/** Whether a type is one number, and of which sort. */
export function scalarSort(type: ClType): 'integer' | 'float' | undefined {
  if (type.kind !== 'numeric' || type.width > 1) return undefined;
  return scalars[type.scalar].family === 'float' ? 'float' : 'integer';
}

/** A var has no type of its own: 2 may be a size, or a factor that happens to be whole. */
export function feedsFloat(form: LaunchForm, name: string): boolean {
  const takesIt = ({ arg, field }: FormArg) =>
    arg.kind === 'value' && scalarSort(arg.valueType) === 'float' && (field.written ?? arg.name) === name;
  return form.steps.some((step) => step.kind === 'launch' && step.args.some(takesIt));
}

/** Whether a failure at one place in the pad is about the field at another. */
export const concerns = (failed: PadPath | undefined, field: PadPath) =>
  failed !== undefined && field.every((key, index) => key === failed[index]);

/** One member of a struct's value. A pad may give a struct as an array, or as one number for all. */
export const memberOf = (value: Json | undefined, name: string, index: number) =>
  isObject(value) ? value[name] : Array.isArray(value) ? value[index] : value;

/** A struct's value with one member changed. */
export function withMember(type: StructType, value: Json | undefined, changed: string, part: Json): JsonObject {
  const offsetBytes = type.fields.find(({ name }) => name === changed)?.offsetBytes;
  const parts = type.fields.flatMap((member, index) => {
    if (member.name === changed) return [[changed, part] as const];
    const kept = memberOf(value, member.name, index);
    // One member of a union stands for the others.
    const isLeftOut = member.offsetBytes === offsetBytes || (kept === undefined && value !== undefined);
    return isLeftOut ? [] : [[member.name, kept ?? 0] as const];
  });
  return Object.fromEntries(parts);
}
