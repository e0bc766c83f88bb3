import * as z from 'zod/mini';
import { type Json, Refusal } from '../outcome';
import { type ClType, lanesOf, numericType, parseNumericType, scalarNames, scalars } from './cl-type';
import { imageKinds, type KernelArg, type KernelInfo } from './signature';

const size = z.int().check(z.nonnegative(), z.lte(2 ** 24));
const sized = { name: z.string(), sizeBytes: size };

const clType: z.ZodMiniType<ClType> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({
      ...sized,
      kind: z.literal('numeric'),
      scalar: z.enum(scalarNames),
      width: z.literal([1, 2, 3, 4, 8, 16]),
    }),
    z
      .object({ ...sized, kind: z.literal('array'), element: clType, length: size })
      .check(z.refine(({ sizeBytes, element, length }) => sizeBytes === Math.max(1, element.sizeBytes) * length)),
    z.object({
      ...sized,
      kind: z.literal('struct'),
      fields: z.array(z.object({ name: z.string(), offsetBytes: size, type: clType })),
    }),
  ]),
);

const layout = clType.check(
  z.refine((type) => lanesOf(type).every((lane) => lane.offsetBytes + scalars[lane.scalar].bytes <= type.sizeBytes)),
);
const named = { name: z.string(), type: z.string() };
const element = z.optional(layout);

const savedSignatures = z.array(
  z.object({
    name: z.string(),
    args: z.array(
      z.discriminatedUnion('kind', [
        z.object({ ...named, kind: z.literal('value'), valueType: layout }),
        z.object({
          ...named,
          kind: z.literal('buffer'),
          space: z.enum(['global', 'constant']),
          isConst: z.boolean(),
          element,
        }),
        z.object({ ...named, kind: z.literal('local'), element }),
        z.object({
          ...named,
          kind: z.literal('image'),
          imageKind: z.enum(imageKinds),
          access: z.enum(['read', 'write', 'readWrite']),
        }),
        z.object({ ...named, kind: z.literal('sampler') }),
        z.object({ ...named, kind: z.literal('unsupported'), reason: z.string() }),
      ]),
    ),
    requiredGroupSize: z.optional(z.tuple([size, size, size])),
  }),
);

export type Signature = Pick<KernelInfo, 'name' | 'args' | 'requiredGroupSize'>;

export const writeSignatures = (kernels: readonly KernelInfo[]): Json =>
  JSON.parse(JSON.stringify(kernels.map(({ name, args, requiredGroupSize }) => ({ name, args, requiredGroupSize }))));

export function readSignatures(json: Json = []): Signature[] {
  const parsed = z.safeParse(savedSignatures, json);
  if (parsed.success) return parsed.data;
  const padPath = ['signatures', ...(parsed.error.issues[0]?.path ?? [])] as (string | number)[];
  throw new Refusal(`The pad's "signatures" are damaged at ${padPath.join('.')}. Save the binary again.`, { padPath });
}

const ptxScalars: Record<string, string> = {
  8: 'char',
  16: 'short',
  32: 'int',
  64: 'long',
  f16: 'half',
  f32: 'float',
  f64: 'double',
};

function ptxParameter(text: string, index: number): KernelArg {
  const name = `arg${index}`;
  const space = /\.ptr\s*\.(global|const|shared)\b/.exec(text)?.[1];
  if (space === 'shared') return { name, type: 'void*', kind: 'local' };
  if (space)
    return {
      name,
      type: 'void*',
      kind: 'buffer',
      space: space === 'const' ? 'constant' : 'global',
      isConst: space === 'const',
    };
  const length = Number(/\[(\d+)\]/.exec(text)?.[1]);
  const [, family = '', bits = ''] = /\.([busf])(8|16|32|64)\b/.exec(text) ?? [];
  const valueType: ClType | undefined = length
    ? { kind: 'array', name: `uchar[${length}]`, sizeBytes: length, element: numericType('uchar'), length }
    : parseNumericType(ptxScalars[family === 'f' ? `f${bits}` : bits] ?? '');
  if (valueType && !/\.(tex|surf|sampler)ref/.test(text))
    return { name, type: valueType.name, kind: 'value', valueType };
  return {
    name,
    type: text.trim(),
    kind: 'unsupported',
    reason: 'PTX alone does not say what kind of image or sampler it is',
  };
}

/** What PTX itself says about its kernels: sizes and address spaces, but no names or element types. */
export function signaturesInPtx(ptx: string): Signature[] {
  return [...ptx.replace(/\/\/.*/g, '').matchAll(/\.entry\s+([\w$]+)\s*\(([^)]*)\)/g)].map(
    ([, name = '', parameters = '']) => ({
      name,
      args: parameters
        .split(',')
        .filter((text) => text.trim())
        .map(ptxParameter),
    }),
  );
}
