import * as z from 'zod/mini';
import { Refusal } from '../outcome';
import { own } from '../text';

const paths = z.array(z.string());
const byPath = <Value extends z.ZodMiniType>(value: Value) => z.record(z.string(), value);

/** All that a job needs of the user's files, read once. Its paths are only names: nothing that gets it may open them. */
export const bundleSchema = z.strictObject({
  /** Equal for equal contents under equal names. */
  id: z.string(),
  /** What the user chose: a source, a pad or a binary. */
  file: z.string(),
  /** The pad, whether or not it exists yet, and everything that it names or includes. */
  files: z.strictObject({ pad: z.string(), sources: paths, headers: paths, data: paths }),
  /** Pads, sources, headers and PTX. */
  texts: byPath(z.string()),
  /** Data files, binaries and libraries, whose bytes are asked for by digest. */
  digests: byPath(z.string()),
  /** Why a file could not be read. Only a job that needs the file fails. */
  problems: byPath(z.string()),
});

export type Bundle = z.infer<typeof bundleSchema>;
export type ProgramFiles = Bundle['files'];

/** Where a program's text comes from. `limitBytes` applies where a file is really read. */
export interface Texts {
  has(path: string): boolean;
  read(path: string, limitBytes: number): string;
}

function entry(bundle: Bundle, kind: 'texts' | 'digests', path: string): string {
  const found = own(bundle[kind], path);
  if (found !== undefined) return found;
  throw new Refusal(own(bundle.problems, path) ?? `Cannot read ${path}: it is no part of this program.`);
}

export const digestIn = (bundle: Bundle, path: string) => entry(bundle, 'digests', path);

export const textsOf = (bundle: Bundle): Texts => ({
  has: (path) => Object.hasOwn(bundle.texts, path) || Object.hasOwn(bundle.problems, path),
  read: (path) => entry(bundle, 'texts', path),
});

/** With another text for the pad, such as the tuner's proposal. It keeps the id of the bundle that it came from. */
export const withPadText = (bundle: Bundle, text: string): Bundle => ({
  ...bundle,
  texts: { ...bundle.texts, [bundle.files.pad]: text },
});
