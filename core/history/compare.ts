import { structuredPatch } from 'diff';
import type { DiffRow } from '../nvidia/diff';
import { fileName } from '../pad/names';
import { splitLines } from '../text';
import type { HistoryContents } from './entry';

/** The time to align grows with the square of the edits. */
const maxEditLength = 2000;
const changes: Record<string, DiffRow['change']> = { '+': 'added', '-': 'removed', ' ': 'same' };

const withPlainEnds = (text = '') => (text ? `${splitLines(text.trimEnd()).join('\n')}\n` : '');

/** Every file that differs, the pad included. */
export function diffTexts(before: HistoryContents, after: HistoryContents): DiffRow[] {
  return Object.keys({ ...before.texts, ...after.texts }).flatMap((path): DiffRow[] => {
    const patch = structuredPatch('', '', withPlainEnds(before.texts[path]), withPlainEnds(after.texts[path]), '', '', {
      context: 2,
      maxEditLength,
    });
    if (!patch) return [{ change: 'skipped', text: `${fileName(path)} differs too much to align` }];
    return patch.hunks.flatMap(({ newStart, lines }) => [
      { change: 'skipped', text: `${fileName(path)}, line ${newStart}` },
      ...lines.map((line) => ({ change: changes[line.charAt(0)] ?? 'same', text: line.slice(1) })),
    ]);
  });
}
