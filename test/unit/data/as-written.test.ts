// Files as pandas 1.5 and Pillow 9.4 write them by default. NumPy's are in test/driver/data/files.test.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeLanes } from '../../../core/data/encode';
import { csvBytes, csvHeader, csvText, parseCsv } from '../../../core/data/formats/csv';
import { matchLanes } from '../../../core/data/formats/lane-names';
import { decodePicture, encodePicture, pictureBytes } from '../../../core/data/formats/png';
import { imageFormat } from '../../../core/data/image';
import { particle, structOf, typeOf } from './support';

const matrix = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5];
const point = structOf({ x: 'float', y: 'float', mass: 'float' });

describe('pandas', () => {
  test.each([
    ['a filtered frame', ',x,y,z\n1,0.5,1.5,2.5\n3,3.5,4.5,5.5\n'],
    ['numbered columns, no index', '0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n'],
    ['numbered columns, shuffled', ',0,1,2\n7,0.5,1.5,2.5\n2,3.5,4.5,5.5\n'],
    ['years for headings', ',2019,2020,2021\n0,0.5,1.5,2.5\n1,3.5,4.5,5.5\n'],
    ['a MultiIndex', ',,x,y,z\n0,1,0.5,1.5,2.5\n0,2,3.5,4.5,5.5\n'],
    ['dates for an index', ',x,y,z\n2020-01-01,0.5,1.5,2.5\n2020-01-02,3.5,4.5,5.5\n'],
    ['words for an index', ',0,1,2\nx,0.5,1.5,2.5\ny,3.5,4.5,5.5\n'],
    ['two rows of headings', ',p,p,q\n,0,1,0\n0,0.5,1.5,2.5\n1,3.5,4.5,5.5\n'],
    ['the same, with a named index', ',p,p,q\n,x,y,z\nid,,,\n0,0.5,1.5,2.5\n1,3.5,4.5,5.5\n'],
    ['an index that was read back', ',Unnamed: 0,x,y,z\n0,0,0.5,1.5,2.5\n1,1,3.5,4.5,5.5\n'],
    ["savetxt's header and footer", '# x y z\n0.5 1.5 2.5\n3.5 4.5 5.5\n# the end, at last\n'],
  ])('%s', (_, text) => expect(parseCsv(text)).toMatchObject({ shape: [2, 3], values: matrix }));

  test('a Series, and booleans', () => {
    expect(parseCsv(',0\n0,1.5\n1,2.5\n').values).toEqual([1.5, 2.5]);
    expect(parseCsv('a,b\nTrue,False\nFalse,True\n').values).toEqual([1, 0, 0, 1]);
  });

  test.each([
    ['v\n1.5\n""\n3.5\n', 'row 3 has only empty cells'],
    ['v\n""\n3.5\n', 'row 2 has only empty cells'],
    ['a,b\n1.5,1.5\n,\n3.5,3.5\n', 'row 3 has only empty cells'],
    ['a,b\n1.5,1.5\n,\n', 'row 3 has only empty cells'],
    [',a,b\n0,,\n1,1.5,2.5\n', 'row 2, column 2 is empty'],
    [',a,b\nx,,\ny,1.5,2.5\n', 'row 2, column 2 is empty'],
    [',a,b\n0,1.0,\n1,2.0,\n', 'row 2, column 3 is empty'],
    ['a,b\n,1.0\n,2.0\n', 'row 2, column 1 is empty'],
    [',1.5\n2.5,3.5\n', 'row 1, column 1 is empty'],
    ['day,v\n2020-01-01,1.5\n', 'row 2, column 1 is "2020-01-01"'],
    [',0\n0,(1+2j)\n', 'a complex number'],
    ['v\n1,234\n5,678\n', '"1,234" in row 2 is ambiguous'],
    ['999\n1,234.5\n', '"1,234.5" in row 2 is ambiguous'],
  ])('%j is refused', (text, message) => {
    for (const type of [undefined, typeOf('int'), typeOf('float')])
      expect(() => parseCsv(text, { type })).toThrow(message);
  });

  test('1,234 is ambiguous in one column, and not in two', () => {
    expect(() => parseCsv('1,234\n5,678\n', { valueCount: 2 })).toThrow('thousands, decimals or columns');
    for (const hints of [{ valueCount: 4 }, { type: typeOf('int2') }])
      expect(parseCsv('1,234\n5,678\n', hints).values).toEqual([1, 234, 5, 678]);
  });

  test.each([
    ['0,1,2\n5,6,7\n8,9,1\n', 6, 9],
    ['0\n1.5\n2.5\n', 2, 3],
    ['2019,2020\n0.5,2.5\n3.5,5.5\n', 4, 6],
    ['step,x,y\n0,0.5,1.5\n1,3.5,4.5\n', 4, 6],
    ['id,x,y\n4,0.5,1.5\n9,3.5,4.5\n', 4, 6],
  ])('%j is ambiguous until the buffer has a shape', (text, ...counts) => {
    expect(() => parseCsv(text)).toThrow('ambiguous');
    for (const valueCount of counts) expect(parseCsv(text, { valueCount }).values).toHaveLength(valueCount);
  });

  test('a list that starts with 0 is read, with a doubt', () => {
    expect(parseCsv('0\n4\n9\n')).toMatchObject({ values: [0, 4, 9], doubtfulRow: '0' });
  });

  test("the type's lanes tell a named index from a field", () => {
    const read = (text: string, type) => decodeLanes(csvBytes(parseCsv(text, { type }), type), type, 9);
    expect(read('id,MASS,x,y\n0,9,1,2\n1,8,3,4\n', point)).toEqual([1, 2, 9, 3, 4, 8]);
    expect(read('mass,y,x\nkg,m,m\n9,2,1\n', point)).toEqual([1, 2, 9]);
    expect(read('id,x\n0,5\n1,6\n', structOf({ x: 'int', id: 'int' }))).toEqual([5, 0, 6, 1]);
  });

  test('what CLPad saves reads back without a shape', () => {
    const cell = fc.oneof(fc.constantFrom(0, 1, 2, 234, -1), fc.constantFrom(0.5, NaN));
    const table = fc.tuple(
      fc.constantFrom('int', 'float', 'int2'),
      fc.integer({ min: 1, max: 3 }),
      fc.array(cell, { minLength: 18, maxLength: 18 }),
      fc.integer({ min: 2, max: 3 }),
      fc.boolean(),
    );
    const property = fc.property(table, ([name, columns, cells, rows, counts]) => {
      const type = typeOf(name);
      const numbers = cells
        .slice(0, (rows * columns * type.sizeBytes) / 4)
        .map((value, at) => (counts && at < columns ? at : value));
      const held = (name === 'float' ? Float32Array : Int32Array).from(numbers);
      const text = csvHeader(type) + csvText(new Uint8Array(held.buffer), 0, { type, shape: [rows, columns] });
      expect(parseCsv(text, { type }).values, text).toEqual([...held]);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

describe('names', () => {
  const body = structOf({ pos: structOf({ x: 'float', y: 'float' }), vel: structOf({ x: 'float', y: 'float' }) });

  test.each([
    [['Y', 'X', 'Mass'], point, [1, 0, 2]],
    [['mass (kg)', 'pos.y', 'pos.x'], point, [2, 1, 0]],
    [['vel_y', 'vel_x', 'POS.y', 'pos.x'], body, [3, 2, 1, 0]],
    [['vel[0]', 'vel[1]', 'pos[0]', 'pos[1]'], body, [2, 3, 0, 1]],
    [['z', 'y', 'x', 'id', 'tag'], particle, [4, 2, 1, 0, 3]],
    [['id', 'tag', 'at.s2', 'at.s1', 'at.s0'], particle, [1, 4, 3, 2, 0]],
    [['A', 'a'], structOf({ a: 'int', A: 'int' }), [1, 0]],
    [['y', 'x'], typeOf('float2'), [1, 0]],
    [['f0', 'f1', 'f2'], point, undefined],
    [['x', 'y', 'z', 'mass'], typeOf('float4'), undefined],
  ])('%j', (names, type, order) => expect(matchLanes(names, type, 'fields')).toEqual(order));

  test('a partial match shows both lists', () => {
    expect(() => matchLanes(['y', 'x', 'm'], point, 'fields')).toThrow('its fields are y, x, m, and S has x, y, mass');
    expect(() => parseCsv('x,y,m\n1,2,3\n', { type: point })).toThrow('its columns are x, y, m');
    expect(() => parseCsv('mass,x,y,z\n1,2,3,4\n', { type: typeOf('float4') })).toThrow('Only some of them match');
  });
});

describe('Pillow', () => {
  const grey = (level: number, alpha = 1) => [level, level, level, alpha];
  const colours = (second: number, third: number) => [...grey(1), 1, 0, 0.2, second, 0, 0.4, 0, third];
  const greys = [...grey(1), ...grey(0), ...grey(0.2)];
  /** Three pixels of each mode, as RGBA from 0 to 1. */
  const modes = {
    '1': [...grey(1), ...grey(0), ...grey(1)],
    '1-key': [...grey(1), ...grey(0, 0), ...grey(1)],
    L: greys,
    'L-key': greys.with(7, 0),
    LA: greys.with(7, 0).with(11, 0.4),
    I: greys,
    I16: greys,
    P: colours(1, 1),
    'P-key': colours(0, 1),
    'P-alpha': colours(0, 0.4),
    RGB: colours(1, 1),
    'RGB-key': colours(0, 1),
    RGBA: colours(0, 0.4),
  };
  const whites = { UNORM_INT8: 255, UNORM_INT16: 65535, SNORM_INT8: 127, SNORM_INT16: 32767, HALF_FLOAT: 1, FLOAT: 1 };
  const picture = (mode: string) =>
    decodePicture(readFileSync(join(import.meta.dirname, `../../fixtures/pillow/${mode}.png`)));
  const targetOf = (order: string, channelType: string) => {
    const image = { order, channelType };
    return { image, type: imageFormat(image).pixel, shape: [1, 3] };
  };
  const read = (mode: string, target) => decodeLanes(pictureBytes(picture(mode), target), target.type, 3).map(Number);

  test.each(Object.entries(modes))(
    'mode %s keeps its brightness in every image, and when saved again',
    (mode, rgba) => {
      for (const [channelType, white] of Object.entries(whites)) {
        const target = targetOf('RGBA', channelType);
        expect(
          read(mode, target).map((value) => value / white),
          channelType,
        ).toEqual(rgba.map((value) => expect.closeTo(value, 2)));
        const bytes = pictureBytes(picture(mode), target);
        expect(pictureBytes(decodePicture(encodePicture(bytes, target)), target)).toEqual(bytes);
      }
      const full = mode.startsWith('I') ? 65535 : 255;
      for (const target of [targetOf('RGBA', 'UNSIGNED_INT32'), { type: typeOf('ushort4'), shape: [1, 3] }])
        expect(read(mode, target)).toEqual(rgba.map((value) => Math.round(value * full)));
    },
  );

  test.each([
    ['UNORM_SHORT_565', [0xffff, (31 << 11) | 6, 25 << 5]],
    ['UNORM_SHORT_555', [0x7fff, (31 << 10) | 6, 12 << 5]],
    ['UNORM_INT_101010', [2 ** 30 - 1, (1023 << 20) | 205, 409 << 10]],
  ])('%s is packed', (channelType, pixels) => {
    const target = targetOf('RGB', channelType);
    expect(read('RGB', target)).toEqual(pixels);
    const bytes = pictureBytes(picture('RGB'), target);
    expect(pictureBytes(decodePicture(encodePicture(bytes, target)), target)).toEqual(bytes);
    expect(() => read('RGBA', target)).toThrow('it has transparency');
  });

  test('grey has as much green as red', () => {
    expect(read('L', targetOf('RG', 'UNORM_INT8'))).toEqual([255, 255, 0, 0, 51, 51]);
    expect(read('L', targetOf('RA', 'UNORM_INT8'))).toEqual([255, 255, 0, 255, 51, 255]);
  });
});
