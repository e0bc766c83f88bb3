import { blank, unwrapRawStrings } from '../../../core/build/wrapper';
import { type Directive, findDirectives, type IncludeSite } from '../../../core/bundle/directives';
import { Recent } from '../../../core/recent';
import type { SourceFile } from '../../../core/source/input';
import { splitLines } from '../../../core/text';
import { digest } from './digest';

/** A user's file with its include sites found. Scanning a large header is done once, not on every edit. */
export interface ScannedFile extends SourceFile {
  /** Flat and plain, so that no compiler meets a space, a quote or a folder. */
  stagedName: string;
  digest: string;
  directives: Directive[];
  sites: IncludeSite[];
  lines(): string[];
}

export const stagedNamePattern = /clpad_[0-9a-f]{20}\.h/;
export const stagedNameFor = (...identity: string[]) => `clpad_${digest(...identity)}.h`;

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
  const directives = findDirectives(text);
  let lines: string[] | undefined;
  const file = {
    path,
    text,
    directives,
    sites: directives.flatMap(({ sites }) => sites),
    stagedName: stagedNameFor(path),
    digest: digest(text),
    lines: () => (lines ??= splitLines(text)),
  };
  return scanned.set(path, { original, file }).file;
}
