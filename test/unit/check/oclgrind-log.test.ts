import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../../core/check/doubt';
import { describeReports, mergeRemarks } from '../../../core/check/findings';
import { splitInstructionCounts } from '../../../core/check/instructions';
import { decodeAddress, lastReportStart, parseOclgrindLog } from '../../../core/check/oclgrind-log';
import { Tally } from '../../../core/check/tally';

const recorded = (stream: string) =>
  readFileSync(new URL(`../../fixtures/oclgrind/21.10.${stream}`, import.meta.url), 'utf8');
const log = recorded('stderr');
const seeded = { seed: 6 };

test('a recorded log gives the golden findings', async () => {
  const { reports, rest } = parseOclgrindLog(log);
  expect(rest).toBe('');
  const naming = {
    locate: (file: string, line: number, column: number) => ({ file, line, column }),
    bufferAt: (slot: number) => ({ name: `slot${slot}`, type: { sizeBytes: 4 }, shape: [5], sizeBytes: 20 }) as any,
    rankOf: () => 1,
  };
  const byKernel = [...new Set(reports.map(({ kernel }) => kernel))].map((kernel) => {
    const tallied = new Tally().add(reports.filter((report) => report.kernel === kernel)).all;
    return describeReports(
      judge({ tallied, calls: [], hasStandIns: false, tracksValues: true, atomicsMayOrder: () => false }),
      naming,
    );
  });
  const { findings, notes } = mergeRemarks(byKernel);
  const lines = [...findings, ...notes].map(
    ({ file, line, column, kind, count, message }) => `${file}:${line}:${column} ${kind} x${count} ${message}\n`,
  );
  await expect(lines.join('')).toMatchFileSnapshot('../../fixtures/oclgrind/21.10.golden');
});

test('text that is no report is kept, and a fatal error gives its reason', () => {
  const text =
    'hello\n\nOCLGRIND FATAL ERROR (./src/core/WorkItem.cpp:244)\nUnsupported instruction: fence\n\tKernel: k\n';
  expect(parseOclgrindLog(text)).toMatchObject({
    rest: 'hello\n',
    reports: [{ kind: 'fatal', kernel: 'k', text: 'Unsupported instruction: fence' }],
  });
});

test('instruction counts are parted from printf, in any locale', () => {
  const { instructions, printf } = splitInstructionCounts(recorded('stdout'));
  expect(printf).toBe('');
  expect(instructions[0]).toMatchObject({ kernel: 'oob', total: 145 });
  expect(instructions[0]?.counts).toContainEqual({ name: 'call get_global_id', count: 5 });
  const text =
    "no newlineInstructions executed for kernel 'k':\n    1.024 - load global (4\u202f096 bytes)\n\n7 - mine\n";
  expect(splitInstructionCounts(text)).toEqual({
    calls: [],
    printf: 'no newline7 - mine\n',
    instructions: [{ kernel: 'k', total: 1024, counts: [{ name: 'load global', count: 1024, bytes: 4096 }] }],
  });
});

test('an address gives back its slot and its offset, on either side of the start', () => {
  fc.assert(
    fc.property(
      fc.nat(60_000),
      fc.integer(),
      fc.constantFrom('global', 'local', 'private'),
      (slot, offsetBytes, space) => {
        const address = BigInt.asUintN(64, (BigInt(slot) << (space === 'private' ? 32n : 48n)) + BigInt(offsetBytes));
        expect(decodeAddress(space, address)).toEqual({ space, slot, offsetBytes });
      },
    ),
    seeded,
  );
});

test('a log read while it grows gives the same reports, with either line end', () => {
  const whole = parseOclgrindLog(log).reports;
  fc.assert(
    fc.property(fc.nat(log.length), fc.constantFrom('\n', '\r\n'), (length, end) => {
      const text = log.replaceAll('\n', end);
      const cut = lastReportStart(text.slice(0, length));
      expect([text.slice(0, cut), text.slice(cut)].flatMap((part) => parseOclgrindLog(part).reports)).toEqual(whole);
    }),
    seeded,
  );
});

test('a damaged log is read without an error, and gives only reports with a site', () => {
  const line = fc.oneof(fc.constantFrom(...log.split('\n')), fc.string());
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), (lines) => {
      for (const { sites } of parseOclgrindLog(lines.join('\n')).reports) expect(sites).not.toEqual([]);
    }),
    seeded,
  );
});
