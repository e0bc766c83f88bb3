// The data that a buffer starts with. It must keep in bounds whatever the body works out from it.
import { isFloat } from '../data/scalar';
import { type ScalarName, scalars } from '../types/cl-type';
import { type Data, type DataInput, laneScalars } from './inputs';
import { type Usage, usageOf } from './role-rules';
import type { Uses } from './trace/trace';

interface Contents {
  lanes: ScalarName[];
  isStruct: boolean;
}

interface DataRule {
  name: string;
  applies(is: Usage, contents: Contents): boolean;
  /** `extent` is the size of the smallest thing that the data may point into. */
  data(extent: number): Data;
}

const entriesPerRow = 4;

/** For integers, `below(1)` is all zeros. */
const below = (high: number): Data => ({ low: 0, high });

const otherwise: DataRule = { name: 'any other integers', applies: () => true, data: () => below(100) };

/** The first rule that applies gives the data. test/unit/guess/golden-launches.txt shows what a change moves. */
export const dataRules: readonly DataRule[] = [
  { name: 'reals', applies: (_, { lanes }) => lanes.every(isFloat), data: () => below(1) },
  { name: 'a lock, which must start free', applies: (is) => is('locks'), data: () => below(1) },
  {
    name: 'links, which would form cycles if random',
    applies: (is) => is('links') && is('openLoop'),
    data: () => below(1),
  },
  {
    name: 'where each row of a sparse matrix starts',
    applies: (is, { lanes, isStruct }) =>
      is('limit') && is('margin') && !isStruct && lanes.every((lane) => scalars[lane].bytes >= 4),
    data: () => ({ step: entriesPerRow }),
  },
  {
    name: 'upper limits of the position',
    applies: (is) => is('axisLimit') && !is('margin'),
    data: (extent) => ({ low: extent, high: extent + 1 }),
  },
  {
    name: 'counts, divisors and factors',
    applies: (is) => is('limit') || is('divisor') || is('scale') || is('shift'),
    data: () => ({ low: 1, high: 2 * entriesPerRow }),
  },
  {
    name: 'structs that hold indices',
    applies: (is, { isStruct }) => is('address') && isStruct,
    data: (extent) => below(Math.min(extent, 16)),
  },
  { name: 'indices', applies: (is) => is('address'), data: below },
  { name: 'tested for truth or equality', applies: (is) => is('matched'), data: () => below(2) },
  { name: 'structs that hold reals', applies: (_, { lanes }) => lanes.some(isFloat), data: () => below(1) },
  { name: 'bytes', applies: (_, { lanes }) => lanes.includes('uchar'), data: () => below(256) },
  otherwise,
];

export function dataRuleFor(input: DataInput, uses: Uses): DataRule {
  const is = usageOf(input, uses);
  const contents = { lanes: laneScalars(input), isStruct: input.arg.element?.kind === 'struct' };
  return dataRules.find((rule) => rule.applies(is, contents)) ?? otherwise;
}
