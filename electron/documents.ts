import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { utf16fromStringLoose } from '@exodus/bytes/utf16.js';
import type { DiskFile } from '../core/contract/app';
import { formatBytes } from '../core/format';
import { Refusal } from '../core/outcome';
import { extensionOf, fileKind, fileName } from '../core/pad/names';
import { withLineEndsOf } from '../core/editing/line-ends';
import { fileRefusal } from '../native-bridge/common/files/errors';
import { saveFile } from '../native-bridge/common/files/save';
import { decodeText } from '../native-bridge/common/files/text';

const maxDocumentBytes = 64 * 2 ** 20;

type MarkedEncoding = ReturnType<typeof getBOMEncoding>;

const encodingNames = { 'utf-8': 'UTF-8 with BOM', 'utf-16le': 'UTF-16 LE', 'utf-16be': 'UTF-16 BE' };

const stampOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

function encodeText(text: string, marked: MarkedEncoding): Uint8Array {
  if (marked === null) return Buffer.from(text);
  const markedText = `\uFEFF${text}`;
  if (marked === 'utf-8') return Buffer.from(markedText);
  return marked === 'utf-16le'
    ? utf16fromStringLoose(markedText, 'uint8-le')
    : utf16fromStringLoose(markedText, 'uint8-be');
}

async function bytesOf(file: string): Promise<Buffer | undefined> {
  try {
    const info = await stat(file);
    if (!info.isFile()) throw new Refusal(`Cannot open ${file}: it is not a file. Choose a kernel, a pad or a binary.`);
    if (info.size > maxDocumentBytes) {
      throw new Refusal(
        `Cannot open ${file}: it has ${formatBytes(info.size)}, and the editor takes ${formatBytes(maxDocumentBytes)}.`,
      );
    }
    return await readFile(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw fileRefusal('read', file, error);
  }
}

export async function readDocument(file: string): Promise<DiskFile> {
  const bytes = await bytesOf(file);
  if (!bytes) return { kind: 'missing' };
  const stamp = stampOf(bytes);
  if (fileKind(file) === 'binary' && extensionOf(file) !== 'ptx')
    return { kind: 'binary', sizeBytes: bytes.length, stamp };
  const marked = getBOMEncoding(bytes);
  return { kind: 'text', text: decodeText(bytes), stamp, encoding: marked ? encodingNames[marked] : 'UTF-8' };
}

export interface SaveRequest {
  file: string;
  text: string;
  like?: string;
  stamp?: string;
  replace?: boolean;
}

export type Confirm = (message: string, detail: string, action: string) => Promise<boolean>;

/** Gives the saved file's stamp. */
export async function saveDocument(
  { file, text, like = file, stamp, replace }: SaveRequest,
  confirm: Confirm,
): Promise<string> {
  const name = fileName(file);
  const insist = async (...question: Parameters<Confirm>) => {
    if (!(await confirm(...question))) throw new Refusal(`${name} was not saved.`, { status: 'cancelled' });
  };

  const existing = replace ? undefined : await bytesOf(file);
  if (existing && stampOf(existing) !== stamp) {
    await insist(
      `${name} has changed on disk.`,
      'Saving replaces those changes with the text in the editor.',
      'Overwrite',
    );
  }

  const model = (like === file && existing) || (await bytesOf(like)) || Buffer.alloc(0);
  const marked = getBOMEncoding(model);
  const original = decodeText(model);
  if (text.includes('\uFFFD') && !model.equals(encodeText(original, marked))) {
    await insist(
      `${fileName(like)} has bytes that are not valid ${marked?.toUpperCase() ?? 'UTF-8'}.`,
      'The editor shows each as \uFFFD, and saving writes that character in their place. To keep them, cancel and convert the file to UTF-8.',
      'Replace and Save',
    );
  }

  const bytes = encodeText(withLineEndsOf(original, text), marked);
  await saveFile(file, bytes);
  return stampOf(bytes);
}
