import type { Listing, ListingFunction, ListingLine, Operation, SourceLine } from './listing';
import { sassOperation } from './sass-operations';

const section = /^\s*\.section\s+\.text\.([^,\s]+)/;
const instruction = /^\s*\/\*([0-9a-f]{4,})\*\/\s+(?:\{\s*)?(?:@!?U?P\w+\s+)?([A-Z][\w.]*)\s*([^;]*)/;
const location = /^\s*\/\/## File "(.*?)", line (\d+)( inlined at)?/;
const annotation = /\/\/ live (\d+)/;
const spillNote = '// spill';

/**
 * One listing from what nvdisasm prints in two runs, since it will not give source lines and live registers together.
 * `spills` holds each function's spill instructions by address, and `files` the real name of each source.
 * The kernels in `unresolved` get no register counts.
 */
export function annotateSass(parts: {
  listing: string;
  lifeRanges: string;
  spills: Map<string, Set<number>>;
  files: Map<string, string>;
  unresolved?: readonly string[];
}): string {
  const counts = parts.lifeRanges
    .split(/\r?\n/)
    .filter((text) => instruction.test(text))
    .map((text) => /\/\/ \|\s*(\d*)/.exec(text)?.[1]);
  const rename = (quoted: string, name: string) => (parts.files.has(name) ? `"${parts.files.get(name)}"` : quoted);
  let spills: Set<number> | undefined;
  let isCounted = true;
  let index = 0;
  const lines = parts.listing.split(/\r?\n/).map((text) => {
    const name = section.exec(text)?.[1];
    if (name !== undefined) {
      spills = parts.spills.get(name);
      isCounted = !parts.unresolved?.includes(name);
    }
    if (!isCounted && text.includes('SHI_REGISTERS')) return '';
    if (location.test(text)) return text.replace(/"([^"]*)"/g, rename);
    const address = instruction.exec(text)?.[1];
    if (address === undefined) return text;
    const count = counts[index++];
    if (!isCounted) return text;
    const live = count === undefined ? '' : ` // live ${count || 0}`;
    const spill = spills?.has(parseInt(address, 16)) ? ` ${spillNote}` : '';
    return live || spill ? text.padEnd(96) + live + spill : text;
  });
  return lines.join('\n');
}

/** After its last instruction a function has a jump to itself and padding, which never run. */
function hidePadding(lines: ListingLine[]) {
  const code = lines.filter(({ kind }) => kind !== 'noise');
  let end = code.length;
  while (code[end - 1]?.kind === 'label' || code[end - 1]?.operation?.opcode === 'NOP') end--;
  const label = code[end - 2]?.label;
  if (label && code[end - 1]?.operands?.includes(`(${label})`)) end -= 2;
  for (const line of code.slice(end)) Object.assign(line, { kind: 'noise', operation: undefined, origins: undefined });
}

/** Reads nvdisasm's listing, with or without `annotateSass`. */
export function parseSass(sass: string): Listing {
  const listing: Listing = { language: 'sass', lines: [], functions: [] };
  const operations = new Map<string, Operation>();
  let current: ListingFunction | undefined;
  let origins: SourceLine[] | undefined;
  let awaitsCaller = false;

  function readLine(text: string, owner: ListingFunction): ListingLine {
    const match = instruction.exec(text);
    if (match) {
      const [, , opcode = '', operands = ''] = match;
      let operation = operations.get(opcode);
      if (!operation) operations.set(opcode, (operation = sassOperation(opcode)));
      if (text.endsWith(spillNote)) operation = { ...operation, marks: ['spill'] };
      const callee = opcode.startsWith('CALL') && /`\(([\w$]+)\)/.exec(operands)?.[1];
      if (callee) owner.calls.add(callee);
      const live = annotation.exec(text)?.[1];
      awaitsCaller = false;
      return {
        text,
        kind: 'instruction',
        origins,
        operation,
        operands,
        liveRegisters: live ? Number(live) : undefined,
      };
    }
    const [, file, line, inlined] = location.exec(text) ?? [];
    if (file !== undefined) {
      origins = [...(awaitsCaller ? (origins ?? []) : []), ...(file ? [{ file, line: Number(line) }] : [])];
      awaitsCaller = inlined !== undefined;
      owner.origin ??= origins[0];
    }
    if (text.includes('STO_CUDA_ENTRY')) owner.isKernel = true;
    const label = /^([\w$.]+):/.exec(text)?.[1];
    if (label === undefined || label.startsWith('.text.')) return { text, kind: 'noise' };
    // A routine of the compiler's own, such as slow division, has no line directives.
    if (!label.startsWith('.L')) origins = undefined;
    return { text, kind: label === owner.name ? 'code' : 'label', label };
  }

  for (const text of sass.split(/\r?\n/)) {
    if (text.startsWith('//-----')) current = undefined;
    const name = section.exec(text)?.[1];
    if (name !== undefined) {
      current = { name, isKernel: false, lines: [], start: listing.lines.length, calls: new Set() };
      listing.functions.push(current);
    }
    const line: ListingLine = current ? readLine(text, current) : { text, kind: 'noise' };
    listing.lines.push(line);
    current?.lines.push(line);
  }
  for (const { lines } of listing.functions) hidePadding(lines);
  return listing;
}

/** An instruction without nvdisasm's wide margins and the notes that a viewer shows in other ways. */
export function compactSass(text: string): string {
  const [, address, guard = '', rest] = /^\s*\/\*(\w+)\*\/\s+(@\S+)?\s*([^;]*?) ?;/.exec(text) ?? [];
  if (address === undefined) return text;
  return `  ${address} ${guard.padStart(4)} ${rest}${text.endsWith(spillNote) ? `  ${spillNote}` : ''}`;
}
