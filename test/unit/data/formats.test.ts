import fc from 'fast-check';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { decodeLanes } from '../../../core/data/encode';
import { csvBytes, csvHeader, parseCells, parseCsv } from '../../../core/data/formats/csv';
import { readPlainRows } from '../../../core/data/formats/csv-plain';
import { visitFortranOrder } from '../../../core/data/formats/fortran';
import { encodeNpyHeader, npyLaneShape, parseNpyHeader } from '../../../core/data/formats/npy';
import { decodePicture, pictureBytes } from '../../../core/data/formats/png';
import { laneShape } from '../../../core/data/formats/stored';
import { Refusal } from '../../../core/outcome';
import { numericTypes } from '../../../core/types/cl-type';
import { particle, typeOf } from './support';

function readsOrRefuses(read: () => unknown): boolean {
  try {
    return read() !== undefined;
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

describe('CSV', () => {
  test.each([
    '1.5,-2\n3,1000.25\n',
    '1.5,-2\r\n\r\n3,1000.25\r\n\r\n',
    '1.5,-2\r3,1000.25',
    'Results; final, v2\n\na;b\n1,5;-2\n3;1000,25\n;\n',
    'sep=;\n1,5;−2;\n3;1.000,25;\n',
    '"1,5","-2"\n"3","1 000,25"\n',
    '"a\nb",c\n 1.5 , -2\n+3,"1,000.25"\n',
    '1,5\t-2\n3\t1000,25\n',
    '# x y\n1.5e0  -2\n 3 1.00025E+03\n',
    ',0,1\n0,1.5,-2\n1,3,1000.25\n',
    '"","V1","V2"\n"1",1.5,-2\n"2",3,1000.25\n',
    '１．５,－２\n3,1000.25\n',
    'Title,\n,\n1.5,-2\n3,1000.25\n',
    'Title,,\n,1.5,-2\n,3,1000.25\n',
  ])('%j reads like a clean file', (text) => {
    expect(parseCsv(text)).toMatchObject({ shape: [2, 2], values: [1.5, -2, 3, 1000.25] });
  });

  test('the buffer or a header settles one comma on each line', () => {
    expect(() => parseCsv('1,5\n2,25\n')).toThrow('two columns, or one number with a decimal comma');
    expect(parseCsv('1,5\n2,25\n', { valueCount: 2 }).values).toEqual([1.5, 2.25]);
    expect(parseCsv('x\n1,5\n2\n', { valueCount: 2 }).values).toEqual([1.5, 2]);
    for (const hints of [{ valueCount: 4 }, { type: typeOf('int') }])
      expect(parseCsv('1,5\n2,25\n', hints).values).toEqual([1, 5, 2, 25]);
    expect(parseCsv('a,b\n1,5\n2,25\n').shape).toEqual([2, 2]);
  });

  test.each([
    ['1,2,3\n4,,6\n', 'row 2, column 2 is empty'],
    ['1,2,3\n\n4,5\n', 'row 3 has 2 values, but row 1 has 3'],
    ['1,x,3\n4,5,6\n', 'row 1, column 2 is "x"'],
    ['#N/A\n4\n', 'row 1, column 1'],
    ['1e999\n4\n', 'row 1, column 1'],
    ['1.500;2\n3;4\n', '"1.500" is ambiguous'],
    ['"1,500",2\n3,4\n', '"1,500" is ambiguous'],
    ['1.5;2\n3;4,5\n', '"4,5", which is not a number with a decimal point'],
    ['a,b\n', 'no numbers'],
    ['1,"2\n', 'quote'],
  ])('%j is refused', (text, message) => expect(() => parseCsv(text)).toThrow(message));

  test('headings put columns into their lanes', () => {
    const bytes = csvBytes(parseCsv('id,tag,at.x,at.y,at.z\n5,1,2,3,4\n', { type: particle }), particle);
    expect(decodeLanes(bytes, particle, 1)).toEqual([1, 2, 3, 4, '5']);
  });

  test('a heading is never a formula', () => {
    const type = {
      kind: 'struct',
      name: 'S',
      sizeBytes: 8,
      fields: ['=A1', 'b'].map((name, at) => ({ name, offsetBytes: 4 * at, type: typeOf('int') })),
    } as const;
    expect(csvHeader(type)).toBe('"\'=A1",b\n');
  });

  test('any table survives either convention', () => {
    const row = fc.array(
      fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0),
      { minLength: 3, maxLength: 3 },
    );
    const property = fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const text = rows.map((cells) => cells.join()).join('\n');
      for (const saved of [text, text.replaceAll(',', ';').replaceAll('.', ',')])
        expect(parseCsv(saved).values).toEqual(rows.flat());
    });
    fc.assert(property, { seed: 1 });
  });

  test('a long table reads the same by the quick way as cell by cell', () => {
    const cell = fc.constantFrom('0', '1', '234', '-0', '7', '12', '1.500', '-2.25', '1e3', '4E-2');
    const odd = fc.constantFrom('05', '+1', '.5', '1e999', '9007199254740993', 'nan', '', '1,5', '"2"', '1\n', ' 3');
    const heading = fc.constantFrom('', 'a\n', 'a,b\n', ',a\n', '# 2 runs\n\n', '"a\nb",c\n', 'sep=;\n', '1;2\n');
    const row = fc.array(cell, { minLength: 1, maxLength: 3 });
    const hints = fc.constantFrom(
      {},
      { type: typeOf('int') },
      { valueCount: 2101 },
      { valueCount: 2100 },
      { valueCount: 4202 },
    );
    const outcomeOf = (read: () => unknown) => {
      try {
        return JSON.stringify(read(), (_, value) =>
          typeof value === 'bigint' || Object.is(value, -0) ? `${value}!` : value,
        );
      } catch (error) {
        return String(error);
      }
    };
    const property = fc.property(
      fc.tuple(heading, row, fc.oneof(cell, odd), fc.constantFrom(...',,\t '), hints),
      ([title, cells, last, delimiter, hint]) => {
        const text = `${title}${`${cells.join(delimiter)}\n`.repeat(2100)}${cells.with(0, last).join(delimiter)}\n`;
        return outcomeOf(() => parseCsv(text, hint)) === outcomeOf(() => parseCells(text, hint));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test('rows may have millions of cells', () => {
    const row = `${'1,'.repeat(5e6)}1\n`;
    expect(readPlainRows(row)?.columns).toBe(5e6 + 1);
  });

  test('any text is read or refused', () => {
    const text = fc.string({ unit: fc.constantFrom(...'019,;.\t \n"-ex#') });
    fc.assert(
      fc.property(text, (value) => readsOrRefuses(() => parseCsv(value))),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe('.npy', () => {
  const shapes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 4 });

  test('a header reads back, and a damaged one is refused', () => {
    const property = fc.property(
      fc.constantFrom(particle, ...numericTypes),
      shapes,
      fc.nat(),
      fc.nat(127),
      (type, shape, at, byte) => {
        const header = encodeNpyHeader({ type, shape });
        expect(npyLaneShape(parseNpyHeader(header))).toEqual(laneShape({ type, shape }));
        header[at % header.length] = byte;
        return readsOrRefuses(() => parseNpyHeader(header));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('any range of a Fortran-ordered array is visited once', () => {
    const property = fc.property(shapes, fc.nat(), fc.nat(), (shape, a, b) => {
      const count = shape.reduce((x, y) => x * y);
      const [start, end] = [a % (count + 1), b % (count + 1)].sort((x, y) => x - y);
      const seen: number[][] = [];
      visitFortranOrder(shape, start, end, (fileIndex, index) => seen.push([index, fileIndex]));
      const inFile = (index: number) =>
        shape.reduceRight(
          ([rest, position], extent) => [Math.floor(rest / extent), position * extent + (rest % extent)],
          [index, 0],
        )[1];
      expect(seen.sort(([x], [y]) => x - y)).toEqual(
        Array.from({ length: end - start }, (_, k) => [start + k, inFile(start + k)]),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('PNG', () => {
  const png = (channels: number, data: number[], more = {}) =>
    encode({ width: 2, height: 1, channels, data: Uint8Array.from(data), ...more });
  const read = (bytes: Uint8Array, name: string, shape = [1, 2], order?: string) =>
    decodeLanes(
      pictureBytes(decodePicture(bytes), { type: typeOf(name), shape, image: order ? { order } : undefined }),
      typeOf(name),
      Infinity,
    );

  test('channels are added, or dropped where they hold nothing', () => {
    expect(read(png(1, [1, 2]), 'uchar4')).toEqual([1, 1, 1, 255, 2, 2, 2, 255]);
    expect(read(png(4, [1, 1, 1, 255, 2, 2, 2, 255]), 'int')).toEqual([1, 2]);
    expect(read(png(3, [1, 2, 3, 4, 5, 6]), 'uchar4', [1, 2], 'BGRA')).toEqual([3, 2, 1, 255, 6, 5, 4, 255]);
    expect(() => read(png(3, [1, 2, 3, 4, 5, 6]), 'uchar')).toThrow('it has colour');
    expect(() => read(png(2, [1, 2, 3, 4]), 'uchar3')).toThrow('it has transparency');
    expect(() => read(png(1, [1, 2]), 'uchar', [2, 4])).toThrow('it has 2 values');
  });

  test('every depth gives its true levels', () => {
    expect(read(png(1, [0b10000000], { depth: 1 }), 'uchar')).toEqual([255, 0]);
    expect(
      read(
        png(1, [0x10], {
          depth: 4,
          palette: [
            [1, 2, 3],
            [4, 5, 6],
          ],
        }),
        'uchar3',
      ),
    ).toEqual([4, 5, 6, 1, 2, 3]);
    const deep = png(1, [], { depth: 16, data: Uint16Array.of(65535, 13107) });
    expect(read(deep, 'float')).toEqual([1, 0.2]);
    expect(() => read(deep, 'uchar')).toThrow('65535 does not fit uchar');
  });

  test('a damaged file is refused', () => {
    const whole = png(3, [1, 2, 3, 4, 5, 6]);
    const property = fc.property(fc.nat(whole.length - 1), fc.nat(255), (at, byte) =>
      readsOrRefuses(() => decodePicture(whole.with(at, byte))),
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
    expect(() => decodePicture(whole.subarray(0, 40))).toThrow('not a readable PNG');
  });
});
