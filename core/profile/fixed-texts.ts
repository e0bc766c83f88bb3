import type { Bundle } from '../bundle/bundle';
import { unitColumn } from '../editing/changes';
import { type Fix, Refusal, type TextEdit } from '../outcome';
import { editPad, newPadText } from '../pad/edit';
import { own } from '../text';

function edited(text: string, edits: TextEdit[]): string {
  const lines = text.split(/(?<=\r\n|\r(?!\n)|\n)/);
  const offsetOf = (line: number, column: number) =>
    lines.slice(0, line - 1).join('').length + unitColumn(lines[line - 1] ?? '', column) - 1;
  // A macro's argument can be met several times.
  const byStart = new Map(edits.map((edit) => [offsetOf(edit.line, edit.column), edit]));
  return [...byStart]
    .sort(([a], [b]) => b - a)
    .reduce(
      (now, [start, edit]) => now.slice(0, start) + edit.text + now.slice(offsetOf(edit.endLine, edit.endColumn)),
      text,
    );
}

/** The texts that a fix would change, by path. */
export function fixedTexts({ texts, files, file: chosen }: Bundle, { padEdits, textEdits = [] }: Fix) {
  const changed: Record<string, string> = {};
  for (const file of new Set(textEdits.map((edit) => edit.file))) {
    const text = own(texts, file);
    if (text === undefined) throw new Refusal(`The change is to ${file}, which is no part of this program.`);
    changed[file] = edited(
      text,
      textEdits.filter((edit) => edit.file === file),
    );
  }
  if (padEdits) changed[files.pad] = editPad(own(texts, files.pad) ?? newPadText(chosen), padEdits);
  return changed;
}
