/** NVIDIA's program binary is PTX text followed by NUL bytes, which editors and ptxas do not want. */
export function cleanPtx(binary: Uint8Array): string {
  const end = binary.indexOf(0);
  return `${new TextDecoder().decode(end < 0 ? binary : binary.subarray(0, end)).trimEnd()}\n`;
}

const fileDirective = /^([ \t]*\.file[ \t]+)(\d+)[ \t]+"((?:[^"\\\n]|\\.)*)"(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?/gm;

function unquote(text: string): string {
  const octalRun = /(?:\\[0-3][0-7]{2})+|\\(.)/g;
  return text.replace(octalRun, (run, character?: string) => {
    if (character !== undefined) return character;
    return new TextDecoder().decode(Uint8Array.from(run.slice(1).split('\\'), (digits) => parseInt(digits, 8)));
  });
}

/** ptxas refuses any byte outside ASCII, and a quote even when it is escaped. */
function quote(path: string): string {
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, '0')}`;
  const escaped = path
    .replaceAll('\\', '\\\\')
    .replace(/[^ !#-~]+/g, (run) => Array.from(new TextEncoder().encode(run), octal).join(''));
  return `"${escaped}"`;
}

const pathOf = (first: string, second?: string) => unquote(second === undefined ? first : `${first}/${second}`);

/** The paths that `.loc` directives refer to by number. */
export function ptxFiles(ptx: string): Map<number, string> {
  const matches = [...ptx.matchAll(fileDirective)];
  return new Map(matches.map(([, , number, first = '', second]) => [Number(number), pathOf(first, second)]));
}

export function renamePtxFiles(ptx: string, rename: (path: string, number: number) => string): string {
  return ptx.replace(
    fileDirective,
    (_, start: string, number: string, first: string, second?: string) =>
      `${start}${number} ${quote(rename(pathOf(first, second), Number(number)))}`,
  );
}

export const hasFunctions = (ptx: string) => /\.(?:entry|func)\b/.test(ptx);
