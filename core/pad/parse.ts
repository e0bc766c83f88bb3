import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import * as z from 'zod/mini';
import { limits } from '../limits';
import { type Failure, type Json, type PadPath, Refusal } from '../outcome';
import { offerChoices, positionAt } from '../text';
import { fileName } from './names';
import { type Pad, padKeysAt, padSchema, padVersion } from './schema';

const jsonOptions = { allowTrailingComma: true };

export const formatPadPath = (path: PadPath) =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('');

/** Adds the place in the pad's text of a failure's path, or of the nearest thing that encloses it. */
export function locateInPad(failure: Failure, file: string, text: string): Failure {
  const tree = failure.padPath && !failure.file ? parseTree(text, [], jsonOptions) : undefined;
  for (let path = failure.padPath ?? []; tree && path.length > 0; path = path.slice(0, -1)) {
    const node = findNodeAtLocation(tree, path);
    if (node)
      return { ...failure, file, ...positionAt(text, (node.parent?.type === 'property' ? node.parent : node).offset) };
  }
  return failure;
}

export function parsePad(file: string, text: string): Pad {
  const refuseAt = (offset: number, problem: string) => {
    const position = positionAt(text, offset);
    return new Refusal(`${fileName(file)}, line ${position.line}: ${problem}`, { file, ...position });
  };
  checkDepth(text, refuseAt);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, jsonOptions);
  const [syntax] = errors;
  if (syntax) {
    const problem = printParseErrorCode(syntax.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const found = text.slice(syntax.offset, syntax.offset + Math.min(syntax.length, 40)).replaceAll('"', '');
    throw refuseAt(
      syntax.offset,
      `${problem}${found && ` at "${found}"`}. A pad is JSON with comments; correct the syntax there.`,
    );
  }
  if (tree?.type !== 'object') throw refuseAt(0, 'a pad is an object, such as { "version": 1, "sources": ["k.cl"] }.');
  const json: Record<string, Json> = getNodeValue(tree);
  if (typeof json.version === 'number' && json.version > padVersion) {
    throw refuseAt(
      0,
      `this pad is version ${json.version}, and this CLPad reads up to ${padVersion}. Update CLPad to open it.`,
    );
  }
  checkKeys(tree, refuseAt);

  const refuse = ({ message, ...details }: Omit<Failure, 'status'>) => {
    const failure = locateInPad({ status: 'invalid-input', message, ...details }, file, text);
    return new Refusal(`${fileName(file)}${failure.line ? `, line ${failure.line}` : ''}: ${message}`, {
      file,
      ...failure,
    });
  };
  const parsed = z.safeParse(padSchema, json);
  if (!parsed.success) throw refuse(explain(parsed.error.issues, json));
  if (!parsed.data.sources === !parsed.data.binary) {
    throw refuse({ message: 'a pad needs either "sources" or "binary", and not both.', padPath: ['binary'] });
  }
  const { defines } = parsed.data;
  return defines ? { ...parsed.data, defines: asSpelled(defines, tree, text) } : parsed.data;
}

/** A macro is text: to a compiler `2.0` is not `2`, and a long integer has all its digits. */
function asSpelled(defines: NonNullable<Pad['defines']>, tree: Node, text: string): Pad['defines'] {
  const spelled = (findNodeAtLocation(tree, ['defines'])?.children ?? []).flatMap(({ children: [key, node] = [] }) => {
    const spelling = node?.type === 'number' && text.slice(node.offset, node.offset + node.length);
    return spelling && spelling !== String(node.value) ? [[key?.value, spelling]] : [];
  });
  return { ...defines, ...Object.fromEntries(spelled) };
}

type RefuseAt = (offset: number, problem: string) => Refusal;

/** Before the recursive parser can run out of stack. */
function checkDepth(text: string, refuseAt: RefuseAt): void {
  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > limits.padDepth)
      throw refuseAt(offset, `values nest more than ${limits.padDepth} deep. Flatten them.`);
  };
  const leave = () => {
    depth--;
  };
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave }, jsonOptions);
}

/** JSON would silently keep only the last of two equal keys. */
function checkKeys(node: Node, refuseAt: RefuseAt): void {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? String(child.children?.[0]?.value) : undefined;
    if (key === '__proto__') throw refuseAt(child.offset, '"__proto__" cannot be a name. Choose another.');
    if (key !== undefined && seen.has(key)) throw refuseAt(child.offset, `"${key}" appears twice. Remove one.`);
    if (key !== undefined) seen.add(key);
    if (child.children) checkKeys(child, refuseAt);
  }
}

const valueAt = (json: Json | undefined, path: PadPath) =>
  path.reduce((value, key) => (value as Record<string, Json> | undefined)?.[key], json);

function explain(issues: z.core.$ZodIssue[], json: Json): Omit<Failure, 'status'> {
  // A misspelt key is the likely cause of a missing one.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = (issue?.path ?? []) as PadPath;
  const name = `"${formatPadPath(path)}"`;
  const say = (requirement: string) => ({ message: `${name} ${requirement}.`, padPath: path });
  switch (issue?.code) {
    case 'unrecognized_keys': {
      const key = issue.keys[0] ?? '';
      const where = path.length > 0 ? ` in ${name}` : '';
      return {
        message: `unknown key "${key}"${where}. ${offerChoices(key, padKeysAt(path))}`,
        padPath: [...path, key],
      };
    }
    case 'invalid_type': {
      const kinds: Record<string, string> = {
        record: 'an object',
        object: 'an object',
        tuple: 'an array',
        array: 'an array',
      };
      return say(`must be ${kinds[issue.expected] ?? `a ${issue.expected}`}`);
    }
    case 'invalid_value': {
      const choices = issue.values.map((value) => JSON.stringify(value)).join(' or ');
      return say(valueAt(json, path) === undefined ? `is missing. Set it to ${choices}` : `must be ${choices}`);
    }
    case 'too_small':
      return say(issue.minimum === 1 ? 'must not be empty' : `needs ${issue.minimum} entries`);
    case 'too_big':
      return say(`takes at most ${issue.maximum} entries`);
    default:
      return say(`is not valid: ${issue?.message}`);
  }
}
