import type { IPosition } from 'monaco-editor/editor/editor.api.js';
import { characterColumn, unitColumn } from '../../core/editing/changes';
import type { TextModel } from './monaco';

/** A position past the end of a line, or of the text, lands on that end. */
export function toMonacoPosition(model: TextModel, { line, column = 1 }: { line: number; column?: number }): IPosition {
  const text = line >= 1 && line <= model.getLineCount() ? model.getLineContent(line) : '';
  return model.validatePosition({ lineNumber: line, column: unitColumn(text, column) });
}

export function fromMonacoPosition(
  model: TextModel,
  { lineNumber, column }: IPosition,
): { line: number; column: number } {
  return { line: lineNumber, column: characterColumn(model.getLineContent(lineNumber), column) };
}

export const rangeBetween = (from: IPosition, to: IPosition) => ({
  startLineNumber: from.lineNumber,
  startColumn: from.column,
  endLineNumber: to.lineNumber,
  endColumn: to.column,
});
