import { blank, unwrapRawStrings } from '../../../core/build/wrapper';
import { Recent } from '../../../core/recent';
import type { SourceFile } from '../../../core/source/input';
import { splitLines } from '../../../core/text';
import { digest } from './digest';

/** A place where a file names another. Indices are into the file's text. */
export interface IncludeSite {
  start: number;
  end: number;
  directiveStart: number;
  /** Missing where a macro makes the name. */
  name?: string;
}

/** A user's file with its include sites found. Scanning a large header is done once, not on every edit. */
export interface ScannedFile extends SourceFile {
  /** Flat and plain, so that no compiler meets a space, a quote or a folder. */
  stagedName: string;
  digest: string;
  sites: IncludeSite[];
  lines(): string[];
}

export const stagedNamePattern = /clpad_[0-9a-f]{20}\.h/;
export const stagedNameFor = (...identity: string[]) => `clpad_${digest(...identity)}.h`;

const gap = String.raw`(?:[ \t]|/\*.*?\*/|\\\r?\n)*`;
const literal = String.raw`"[^"\r\n]*"|<[^>\r\n]*>`;
const includeSite = new RegExp(
  String.raw`^${gap}#${gap}include\b${gap}(${literal}|[\w$](?:\\\r?\n|[^\r\n/]|/(?![/*]))*)|\b__has_include\s*\(\s*(${literal})`,
  'dgm',
);

// Diagnostics must land in the file that the user sees, whatever it claims to be.
const lineDirective = /^[ \t]*#[ \t]*(?:line[ \t]+\w|\d+[ \t]+").*/gm;

/** Code pasted from a web page has no-break spaces, which some compilers take for letters. */
const plainSpaces = (text: string) =>
  text.includes('\u00a0')
    ? text.replace(/"(?:\\.|[^"\\\n])*"|\u00a0/g, (found) => (found.length > 1 ? found : ' '))
    : text;

const scanned = new Recent<string, { original: string; file: ScannedFile }>(512);

export function scanFile(path: string, original: string): ScannedFile {
  const known = scanned.get(path);
  if (known?.original === original) return known.file;
  const text = plainSpaces(unwrapRawStrings(original)).replace(lineDirective, blank);
  const sites = [...text.matchAll(includeSite)].map((match): IncludeSite => {
    const spelled = match[1] ?? match[2] ?? '';
    const [start = 0, end = 0] = match.indices?.[match[1] ? 1 : 2] ?? [];
    return { start, end, directiveStart: match.index, name: /^["<]/.test(spelled) ? spelled.slice(1, -1) : undefined };
  });
  let lines: string[] | undefined;
  const file = {
    path,
    text,
    sites,
    stagedName: stagedNameFor(path),
    digest: digest(text),
    lines: () => (lines ??= splitLines(text)),
  };
  return scanned.set(path, { original, file }).file;
}
