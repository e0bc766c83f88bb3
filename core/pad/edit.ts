import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import type { PadEdit } from '../outcome';
import { fileKind, fileName } from './names';
import { padVersion } from './schema';

/** The pad that a file has until the user sets something. */
export function newPadText(file: string): string {
  const name = JSON.stringify(fileName(file));
  const program = fileKind(file) === 'binary' ? `"binary": ${name}` : `"sources": [${name}]`;
  return `{\n  "version": ${padVersion},\n  ${program}\n}\n`;
}

/** Applies edits to a pad's text, keeping its comments. */
export function editPad(text: string, edits: readonly PadEdit[]): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2, eol: text.includes('\r\n') ? '\r\n' : '\n' };
  return edits.reduce((current, { path, value }) => {
    const tree = parseTree(current);
    if (value === undefined && !(tree && findNodeAtLocation(tree, path))) return current;
    return applyEdits(current, modify(current, path, value, { formattingOptions }));
  }, text);
}
