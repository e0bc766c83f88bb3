import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedSpan } from '../../../core/nvidia/changed-span';
import { createListingReader } from '../../../core/nvidia/listing-reader';
import { runsOf, viewOf } from '../../../core/nvidia/listing-view';
import { parsePtx } from '../../../core/nvidia/ptx';
import { valueAt } from '../../../core/nvidia/row-values';
import { fixtureBytes } from './recorded';

const code = fixtureBytes('recorded/mixed-lineinfo.ptx').toString();
const reader = createListingReader();

test('a display crosses threads with all that each row had', () => {
  const display = structuredClone(reader.display({ language: 'ptx', code, kernel: 'pressure' }));
  const { rows, text } = viewOf(parsePtx(code), { kernel: 'pressure', raw: false });
  expect(display.text).toBe(text);
  expect(rows.map((_, row) => [valueAt(display.origins, row), valueAt(display.operations, row)])).toEqual(
    rows.map(({ origins, operation }) => [origins, operation]),
  );
  expect(display.origins.values.length).toBeLessThan(20);
});

test('a source line keeps its colour and its kernels under every filter, and has rows only where it is shown', () => {
  const [inMatmul, inPressure] = ['matmul', 'pressure'].map((kernel) =>
    [...reader.display({ language: 'ptx', code, kernel }).links.values()].find((lines) => lines.has(29)).get(29),
  );
  expect(inPressure.rows).toHaveLength(inPressure.instructions);
  expect(inMatmul).toEqual({ ...inPressure, kernels: ['pressure'], rows: [] });
});

test('a diff shows a few rows, and its source lines still cost what they do in the kernel', () => {
  const request = { language: 'ptx', code, kernel: 'matmul' } as const;
  const diff = reader.display({ ...request, earlierCode: code.replace('st.shared.f32', 'st.shared.b32') });
  expect(diff.diff).toMatchObject({ added: 1, removed: 1 });
  const counts = ({ links }) =>
    [...links.values()].flatMap((lines) => [...lines.values()].map((link) => link.instructions));
  expect(counts(diff)).toEqual(counts(reader.display(request)));
});

test('runs are joined across gaps', () => {
  expect(runsOf([1, 2, 4, 9])).toHaveLength(3);
  expect(runsOf([1, 2, 4, 9], 1)).toEqual([
    { start: 1, end: 4 },
    { start: 9, end: 9 },
  ]);
});

test('the changed span turns one text into the other, and leaves equal lines alone', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { start, removed, inserted } = changedSpan(before, after);
      expect(before.slice(0, start) + inserted + before.slice(start + removed)).toBe(after);
    }),
    { seed: 1 },
  );
  expect(changedSpan('a\nb1\nc', 'a\nb22\nc')).toEqual({ start: 2, removed: 2, inserted: 'b22' });
});
