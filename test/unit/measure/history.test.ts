import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diffTexts } from '../../../core/history/compare';
import { entriesToForget, type HistoryEntry, historyLimits } from '../../../core/history/entry';
import { History } from '../../../native-bridge/project/history';

const entries = (count: number, make: (index: number) => Partial<HistoryEntry>) =>
  Array.from(
    { length: count },
    (_, ranAt) => ({ ranAt, padFile: 'a', storedBytes: 1, ...make(ranAt) }) as HistoryEntry,
  );
const forgotten = (all: HistoryEntry[]) => entriesToForget(all).map(({ ranAt }) => ranAt);

test('the oldest runs go, by pad, by count and by size', () => {
  expect(forgotten(entries(historyLimits.entriesForPad + 2, (index) => (index === 0 ? { padFile: 'b' } : {})))).toEqual(
    [1],
  );
  expect(forgotten(entries(historyLimits.entries + 2, (index) => ({ padFile: String(index) })))).toEqual([1, 0]);
  expect(forgotten(entries(3, () => ({ storedBytes: historyLimits.storedBytes + 1 })))).toEqual([1, 0]);
});

test("version 1's files open, beside a damaged one and a newer one that are left alone", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'clpad-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join(import.meta.dirname, '../../fixtures/history/1'), folder, { recursive: true });
  writeFileSync(join(folder, 'damaged.json'), '{"version":1,');
  writeFileSync(join(folder, 'newer.json'), '{"version":2}');
  const history = new History(folder);
  const [entry, ...rest] = await history.list('/kernels/fill.cl');
  expect([entry.result, entry.kernels[0].name, rest]).toEqual(['matched', 'fill', []]);
  expect((await history.read('/kernels/fill.cl', entry.id)).texts['/kernels/fill.cl']).toContain('kernel void fill');
  await expect(history.read('/kernels/other.cl', entry.id)).rejects.toThrow('no longer in the history');
  await history.clear('/kernels/fill.cl');
  expect(readdirSync(folder).sort()).toEqual(['damaged.json', 'newer.json']);
});

test('sources differ by their lines, not by their line ends', () => {
  const contents = (text: string) => ({ version: 1 as const, texts: { '/a/k.cl': text } });
  expect(diffTexts(contents('a\r\nb\r\n'), contents('a\nb'))).toEqual([]);
  expect(diffTexts(contents('a\nb\n'), contents('a\nc\n')).map(({ change, text }) => `${change} ${text}`)).toEqual([
    'skipped k.cl, line 1',
    'same a',
    'removed b',
    'added c',
  ]);
});
