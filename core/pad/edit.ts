// jsonc-parser's own `modify` reformats every line that it touches, and drops the comments beside a removed value.
import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { Json, PadEdit, PadPath } from '../outcome';
import { fileKind, fileName } from './names';
import { padVersion } from './schema';

/** The pad that a file has until the user sets something. */
export function newPadText(file: string): string {
  const name = JSON.stringify(fileName(file));
  const program = fileKind(file) === 'binary' ? `"binary": ${name}` : `"sources": [${name}]`;
  return `{\n  "version": ${padVersion},\n  ${program}\n}\n`;
}

const widestValue = 100;
/** These get a line for each entry, however short. */
const listKeys = new Set<unknown>(['buffers', 'steps', 'launches']);

/** `newLine` is a line end and the indent of the line that the value starts on. */
function render(value: Json, key: PadPath[number] | undefined, newLine: string): string {
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const entries = Object.entries(value)
    .filter(([, entry]) => entry !== undefined)
    .map(([name, entry]) => renderEntry(entry, isArray ? Number(name) : name, `${newLine}  `));
  const [open, close] = isArray ? '[]' : '{}';
  const line = entries.join(', ');
  if (!line) return `${open}${close}`;
  const isFlat = isArray && value.every((entry) => typeof entry !== 'object');
  if (isFlat || (line.length <= widestValue && !line.includes('\n') && !listKeys.has(key)))
    return isArray ? `[${line}]` : `{ ${line} }`;
  return `${open}${entries.map((entry) => `${newLine}  ${entry}`).join(',')}${newLine}${close}`;
}

const renderEntry = (value: Json, key: PadPath[number], newLine: string) =>
  `${typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''}${render(value, key, newLine)}`;

const endOf = ({ offset, length }: Node) => offset + length;
const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset) + 1;

const newLineAt = (text: string, { offset }: Node) =>
  (text.includes('\r\n') ? '\r\n' : '\n') + (/^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '');

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, node: Node): Edit[] {
  const entry = node.parent?.type === 'property' ? node.parent : node;
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const comma = commaAfter(text, entry) ?? (previous && commaAfter(text, previous));
  const before = text.slice(0, entry.offset);
  // A line end may be what closes a comment, so it goes only when nothing else is on the entry's line.
  const hasOwnLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(endOf(entry)));
  const offset = hasOwnLine ? before.trimEnd().length : before.replace(/ $/, '').length;
  const edits = [{ offset, length: endOf(entry) - offset, content: '' }];
  return comma === undefined ? edits : [...edits, { offset: comma, length: 1, content: '' }];
}

function append(text: string, parent: Node, key: PadPath[number], value: Json): Edit[] {
  const last = parent.children?.at(-1);
  const isOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');
  const newLine = last ? newLineAt(text, last) : `${newLineAt(text, parent)}  `;
  const offset = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const entry = { offset, length: 0, content: (isOneLine ? ' ' : newLine) + renderEntry(value, key, newLine) };
  return last && commaAfter(text, last) === undefined
    ? [{ offset: endOf(last), length: 0, content: ',' }, entry]
    : [entry];
}

const wrap = (key: PadPath[number], value: Json): Json => (typeof key === 'number' ? [value] : { [key]: value });

function set(text: string, tree: Node | undefined, path: PadPath, value: Json): Edit[] {
  const [key, outerPath] = [path.at(-1), path.slice(0, -1)];
  const node = tree && findNodeAtLocation(tree, path);
  if (node) return [{ offset: node.offset, length: node.length, content: render(value, key, newLineAt(text, node)) }];
  if (key === undefined) return [{ offset: text.length, length: 0, content: render(value, key, '\n') }];
  const parent = tree && findNodeAtLocation(tree, outerPath);
  if (!parent || /^[[{]\s*[\]}]$/.test(text.slice(parent.offset, endOf(parent))))
    return set(text, tree, outerPath, wrap(key, value));
  if (parent.type !== (typeof key === 'number' ? 'array' : 'object'))
    throw new Error(`Cannot add ${key} to the ${parent.type} at ${outerPath.join('.')}`);
  return append(text, parent, key, value);
}

/** Applies edits to a pad's text, keeping its comments and its layout. */
export const editPad = (text: string, edits: readonly PadEdit[]): string =>
  edits.reduce((current, { path, value }) => {
    const tree = parseTree(current);
    if (value !== undefined) return applyEdits(current, set(current, tree, path, value));
    const node = tree && findNodeAtLocation(tree, path);
    return node ? applyEdits(current, remove(current, node)) : current;
  }, text);
