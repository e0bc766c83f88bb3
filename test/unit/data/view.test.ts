import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bufferCalls } from '../../../core/contract/buffers';
import { loadBlock } from '../../../core/data/analysis/block';
import { addToCells, emptyCells } from '../../../core/data/analysis/cells';
import { paintCells } from '../../../core/data/colour';
import { columnsOf } from '../../../core/data/columns';
import { chromeTrace } from '../../../core/data/trace';
import { axisTicks } from '../../../core/data/view/axis';
import { binsFor, plotGrid, plotSeries } from '../../../core/data/view/charts';
import { fittedCamera, pictureLayout, pointUnder, visibleGrid, zoomedCamera } from '../../../core/data/view/picture';
import { parsePosition } from '../../../core/data/view/position';
import { fitSpan, zoomSpan } from '../../../core/data/view/span';
import type { RunEvent } from '../../../core/run/report';
import { typeOf } from './support';

const float = typeOf('float');

test('a position is an index or coordinates', () => {
  const at = (text: string) => parsePosition(text, [10, 20, 30]);
  expect(['7', '[1, 2, 3]', '-1', '0x10', '1,000', '2 * 3'].map(at)).toEqual([7, 663, 5999, 16, 1000, 6]);
  expect(() => at('1, 2')).toThrow('3 coordinates');
  expect(() => at('0, 20, 0')).toThrow('Use 0 to 19');
});

test('a shape becomes a stack of pictures', () => {
  expect(pictureLayout({ type: float, shape: [1 << 20] })).toMatchObject({ width: 1024, height: 1024 });
  expect(pictureLayout({ type: float, shape: [600] }, 100)).toMatchObject({ width: 100, height: 6 });
  expect(pictureLayout({ type: float, shape: [48, 64, 3] })).toEqual({
    width: 64,
    height: 48,
    slices: 1,
    channels: 3,
    hasColour: true,
  });
  expect(pictureLayout({ type: float, shape: [2, 5, 48, 64] })).toMatchObject({ width: 64, height: 48, slices: 10 });
});

test('whatever the zoom, a tile lies inside the buffer and is about the size of the screen', () => {
  const extent = fc.integer({ min: 1, max: 100_000 });
  const screens = fc.record({ width: fc.integer({ min: 50, max: 5000 }), height: fc.integer({ min: 50, max: 3000 }) });
  const property = fc.property(
    extent,
    extent,
    screens,
    fc.integer({ min: 1, max: 5000 }),
    fc.nat(50),
    (width, height, screen, factor, at) => {
      const picture = pictureLayout({ type: float, shape: [height, width] });
      const whole = fittedCamera(picture, screen);
      const grid = visibleGrid(picture, 0, zoomedCamera(whole, picture, screen, factor, at, at) ?? whole, screen);
      expect(grid.start + (grid.height - 1) * grid.pitch + grid.width).toBeLessThanOrEqual(width * height);
      bufferCalls.readCells.input.parse({ runId: '', buffer: '', view: 'after', lanes: [0], grid });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('zooming keeps still what is under the pointer', () => {
  const [picture, screen] = [
    { width: 100, height: 100 },
    { width: 200, height: 200 },
  ];
  const camera = zoomedCamera(fittedCamera(picture, screen), picture, screen, 4, 50, 150)!;
  expect(pointUnder(camera, screen, 50, 150)).toEqual({ x: 25, y: 75 });
  expect(zoomSpan(fitSpan(undefined, 100), 2, 0.25, 1, 100)).toEqual({ start: 12.5, length: 50 });
});

test('a lone spike and a lone NaN survive downsampling', () => {
  const values = Float32Array.of(0, 0, 0, 0, 0, -8, 0, 0, NaN, 2);
  const grid = plotGrid({ start: 0, length: 10 }, 10, 3);
  const cells = emptyCells(grid);
  addToCells(loadBlock(new Uint8Array(values.buffer), columnsOf({ type: float, shape: [10] })[0]), 0, grid, cells);
  expect(plotSeries([cells], grid)).toEqual([
    [0, 4, 8],
    [0, -2, null],
    [0, 0, 2],
    [0, -8, 2],
  ]);
  const pixels = paintCells([cells], grid, { palette: 'diverging', low: -8, high: 8 });
  expect(Buffer.from(pixels).toString('hex').slice(8)).toBe('2166acff' + 'ff00d4ff');
});

test('bins reach the floats that a summary’s digits stand for', () => {
  const bins = binsFor({ min: -0.1, max: 0.1, nanCount: 0, infinityCount: 0 }, ['float']);
  expect(bins).toMatchObject({ low: Math.fround(-0.1), high: Math.fround(0.1) });
});

test('any interval of doubles gets a few ticks, each with its own label', () => {
  const double = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(double, double, fc.integer({ min: 1, max: 20 }), (a, b, count) => {
    const ticks = axisTicks({ low: Math.min(a, b), high: Math.max(a, b) }, count);
    expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
    expect(ticks.length).toBeLessThanOrEqual(count + 1);
    expect(ticks.every(({ place }) => place > -1e-9 && place < 1 + 1e-9)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('every bin of integers holds as many', () => {
  expect(binsFor({ min: 0, max: 255, nanCount: 0, infinityCount: 0 }, ['int'])).toEqual({
    low: -0.5,
    high: 255.5,
    bins: 256,
  });
  expect(binsFor({ min: 0, max: 256, nanCount: 0, infinityCount: 0 }, ['int'])).toEqual({
    low: -0.5,
    high: 257.5,
    bins: 129,
  });
});

test('a trace puts overlapping commands on their own tracks, and links dependencies', () => {
  const event = (startNs: number, after: number[] = []): RunEvent => ({
    kind: 'kernel',
    name: 'k',
    queuedNs: 0,
    submittedNs: 0,
    startNs,
    durationNs: 2000,
    after,
  });
  const { traceEvents } = JSON.parse(chromeTrace([event(0), event(1000), event(3000, [1])], 'CPU'));
  const of = (phases: string) => traceEvents.filter(({ ph }: any) => phases.includes(ph));
  expect(of('X')).toMatchObject([
    { tid: 1, ts: 0, dur: 2 },
    { tid: 2, ts: 1 },
    { tid: 1, ts: 3 },
  ]);
  expect(of('sf')).toMatchObject([
    { ph: 's', id: 3, tid: 2, ts: 1 },
    { ph: 'f', id: 3, tid: 1, ts: 3 },
  ]);
});
