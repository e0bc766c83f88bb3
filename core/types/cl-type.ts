export const scalars = {
  char: { bytes: 1, family: 'signed' },
  uchar: { bytes: 1, family: 'unsigned' },
  short: { bytes: 2, family: 'signed' },
  ushort: { bytes: 2, family: 'unsigned' },
  int: { bytes: 4, family: 'signed' },
  uint: { bytes: 4, family: 'unsigned' },
  long: { bytes: 8, family: 'signed' },
  ulong: { bytes: 8, family: 'unsigned' },
  half: { bytes: 2, family: 'float' },
  float: { bytes: 4, family: 'float' },
  double: { bytes: 8, family: 'float' },
} as const;

export type ScalarName = keyof typeof scalars;

export const scalarNames = Object.keys(scalars) as ScalarName[];
const vectorWidths = [1, 2, 3, 4, 8, 16];

/** A scalar (width 1) or a vector. */
export interface NumericType {
  kind: 'numeric';
  name: string;
  sizeBytes: number;
  scalar: ScalarName;
  width: number;
}

export interface ArrayType {
  kind: 'array';
  name: string;
  sizeBytes: number;
  element: ClType;
  length: number;
}

export interface StructType {
  kind: 'struct';
  name: string;
  sizeBytes: number;
  /** The fields of a union overlap. */
  fields: { name: string; offsetBytes: number; type: ClType }[];
}

/** A type with its typedefs resolved, laid out as the device lays it out. */
export type ClType = NumericType | ArrayType | StructType;

/** One number inside an element. Padding is no lane. */
export interface Lane {
  /** Such as `dir.z` or `rows[2]`; empty for a scalar. */
  name: string;
  scalar: ScalarName;
  offsetBytes: number;
}

export function numericType(scalar: ScalarName, width = 1): NumericType {
  const sizeBytes = scalars[scalar].bytes * (width === 3 ? 4 : width);
  return { kind: 'numeric', name: width === 1 ? scalar : `${scalar}${width}`, sizeBytes, scalar, width };
}

export const numericTypes = scalarNames.flatMap((scalar) => vectorWidths.map((width) => numericType(scalar, width)));

const numericByName = new Map(numericTypes.map((type) => [type.name, type]));

/** The built-in type with this name, such as `float4` or `unsigned int`. */
export function parseNumericType(name: string): NumericType | undefined {
  const short = name
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(un)?signed$/, '$& int')
    .replace(/(short|long) int$/, '$1')
    .replace(/^signed /, '')
    .replace(/^unsigned /, 'u');
  return numericByName.get(short);
}

export function lanesOf(type: ClType, name = '', offsetBytes = 0): Lane[] {
  const member = (part: string) => (name ? `${name}.${part}` : part);
  switch (type.kind) {
    case 'numeric':
      return Array.from({ length: type.width }, (_, lane) => ({
        name: type.width === 1 ? name : member(type.width <= 4 ? 'xyzw'.charAt(lane) : `s${lane.toString(16)}`),
        scalar: type.scalar,
        offsetBytes: offsetBytes + lane * scalars[type.scalar].bytes,
      }));
    case 'array':
      return Array.from({ length: type.length }, (_, index) =>
        lanesOf(type.element, `${name}[${index}]`, offsetBytes + index * type.element.sizeBytes),
      ).flat();
    case 'struct':
      return type.fields.flatMap((field) => lanesOf(field.type, member(field.name), offsetBytes + field.offsetBytes));
  }
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, extent) => count * extent, 1);
}

/** The bytes that a buffer of this type and shape takes. */
export const sizeOf = ({ type, shape }: { type: ClType; shape: readonly number[] }) =>
  type.sizeBytes * elementCount(shape);
