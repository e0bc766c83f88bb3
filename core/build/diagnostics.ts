import type { Position } from '../outcome';
import { splitLines } from '../text';
import type { Diagnostic } from './report';

/** The user's position for a compiler's. Undefined inside text that is not the user's. */
export type Locate = (file: string, line: number, byteColumn: number) => Position | undefined;

const severity = '(?<severity>fatal error|error|warning|note)';
const place = '(?<file>.+?):(?<line>\\d+):(?<column>\\d+)';

const forms = [
  // PoCL
  new RegExp(`^${severity}: ${place}(?: <Spelling=.*?>)?: (?<message>.*)`),
  // clang, and so NVIDIA, Intel and Oclgrind
  new RegExp(`^${place}: ${severity}: (?<message>.*)`),
  /^ptxas (?<file>.+), line (?<line>\d+); (?<severity>fatal|error|warning)\s*: (?<message>.*)/,
  /^ptxas (?<severity>fatal|error|warning)\s*: (?<message>.*)/,
  /^(?:\S*: )?(?<severity>fatal error|error|warning)(?:\(s\) while linking)?: *(?<message>\S.*)/i,
  /^(?<message>Cannot find symbol .*|Error in processing command line: .*|Invalid build option: .*)/,
];

const noise = /is a kernel, so overriding noinline attribute|^Ptx assembly aborted due to errors/;

/** Reads the logs of every runtime. Lines that are no diagnostic stay in the log, which is shown whole. */
export function parseDiagnostics(log: string, locate: Locate): Diagnostic[] {
  const diagnostics = new Map<string, Diagnostic>();
  for (const text of splitLines(log)) {
    const found = forms.reduce<RegExpExecArray | null>((match, form) => match ?? form.exec(text), null)?.groups;
    if (!found?.message || noise.test(found.message)) continue;
    const word = found.severity?.toLowerCase();
    const diagnostic: Diagnostic = {
      ...(found.file ? locate(found.file, Number(found.line), Number(found.column ?? 1)) : undefined),
      severity: word === 'warning' || word === 'note' ? word : 'error',
      // PoCL renames whatever matches a built-in.
      message: found.message.replace(/\b_cl_(?=\w)/g, '').trim(),
    };
    if (diagnostic.file || diagnostic.severity !== 'note') diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }
  return [...diagnostics.values()];
}

/** Compilers count bytes of UTF-8. */
export function characterColumn(lineText: string, byteColumn: number): number {
  let bytes = 0;
  let column = 1;
  for (const character of lineText) {
    const code = character.codePointAt(0) ?? 0;
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (bytes >= byteColumn) break;
    column++;
  }
  return column;
}
