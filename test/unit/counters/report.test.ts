// What ncu 2025.3 printed on an H100, for the launch "transposes" of fixtures/counters/kernels.cl.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countersText } from '../../../cli/print/counters';
import { byLine, totalOf } from '../../../core/counters/activity';
import { readFigures, readInstructions, readOrigins } from '../../../core/counters/ncu-csv';
import type { StepCounters } from '../../../core/counters/result';
import { placeSamples } from '../../../core/counters/sass-rows';
import { viewOf } from '../../../core/nvidia/listing-view';
import { parseSass } from '../../../core/nvidia/sass';

const recorded = (name: string) => readFileSync(`test/fixtures/counters/recorded/transposes${name}`, 'utf8');
const kernels = ['transpose', 'tiled'];
const origins = readOrigins(recorded('-origins.csv'), (path) => path.split('/').at(-1));
const figures = readFigures(recorded('-figures.csv'));
const steps = readInstructions(recorded('-instructions.csv'), kernels, origins)!.map(
  (instructions, index): StepCounters => ({
    kernel: kernels[index],
    global: [1024, 1024],
    local: [32, index ? 32 : 8],
    launches: 1,
    openClRegisters: index ? 12 : 10,
    ...figures[index],
    total: totalOf(instructions),
    lines: byLine(instructions),
    instructions,
  }),
);
const [naive, tiled] = steps;
const at = ({ lines }: StepCounters, line: number, file = 'kernels.cl') =>
  lines.find((each) => each.line === line && each.file === file);

test('each launch is read once, though ncu lists it for every source file', () => {
  expect(naive.total).toMatchObject({ sectors: 2 ** 20 + 2 ** 17, idealSectors: 2 ** 18 });
  expect(at(naive, 6)).toMatchObject({ sectors: 2 ** 20, idealSectors: 2 ** 17 });
  expect(at(tiled, 15)).toMatchObject({ passes: 2 ** 20, idealPasses: 2 ** 15 });
  expect(readInstructions(recorded('-instructions.csv'), ['transpose', 'other'], origins)).toBeUndefined();
});

test('an inlined read from a header counts at its own line', () => {
  expect(at(tiled, 2, 'helper.h')?.sectors).toBe(2 ** 17);
  expect(tiled.total.sectors).toBe(2 ** 18);
});

test('a warp that waits for its writes is counted at the exit', () => {
  expect(naive.instructions.at(-1)).toMatchObject({ text: 'EXIT', samples: 1239 });
  expect(naive.total.stalls[0].reason).toBe('drain');
});

test('digits may be grouped, a counter may be missing, and no share passes the whole', () => {
  const csv =
    '"gpu__time_duration.sum","l1tex__t_sector_hit_rate.pct","lts__t_sector_hit_rate.pct"\n"ns","%","%"\n"1,420,832","n/a","100.9"';
  expect(readFigures(csv)).toEqual([{ durationNs: 1_420_832, l2HitPercent: 100 }]);
});

test.each([false, true])("samples find their rows in the toolkit's SASS, with directives %s", (raw) => {
  const { text } = viewOf(parseSass(recorded('.sass')), { raw });
  for (const step of steps) {
    const { byRow, unplaced } = placeSamples(text, step)!;
    expect(unplaced / step.total.samples).toBeLessThan(0.1);
    const [row] = [...byRow].find(([, instruction]) => instruction.text.startsWith('STG'))!;
    expect(text.split('\n')[row]).toContain('STG.E');
  }
  expect(placeSamples(text, { ...naive, kernel: 'other' })).toBeUndefined();
});

test('the terminal has the figures, the waits in words, and the lines', () => {
  const text = countersText({ status: 'ok', steps, confirmed: [{ buffer: 'out', agreement: 'identical' }], toolNs: 0 });
  expect(text).not.toContain('Registers');
  expect(countersText({ status: 'ok', steps: [{ ...naive, openClRegisters: 24 }], confirmed: [], toolNs: 0 })).toMatch(
    /Registers +16 +against 24/,
  );
  expect(text).toMatch(/Occupancy +\d+% +of 100% in theory/);
  expect(text).toMatch(/kernels.cl:6 .*1,048,576 \(8× the least\)/);
  expect(text).toMatch(/kernels.cl:7 +54% +waiting for its last writes/);
});
