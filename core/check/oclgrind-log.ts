import { splitLines } from '../text';
import { inspectedBy } from './built-ins';

/** An instruction, and who executed it. The place is in the compiler's terms. */
export interface LoggedSite {
  workItem?: number[];
  group?: number[];
  instruction: string;
  place?: { file: string; line: number; byteColumn: number };
}

/** Oclgrind gives each allocation a slot of its own in the address's high bits. */
export interface Address {
  space: string;
  slot: number;
  /** Negative before the allocation's start. */
  offsetBytes: number;
}

export type LoggedProblem =
  | { kind: 'invalid'; verb: 'read' | 'write'; sizeBytes: number; address: Address }
  | { kind: 'array-index'; index: number; length: number }
  | { kind: 'forbidden' | 'misaligned'; verb: 'read' | 'write' }
  | { kind: 'race'; hasRead: boolean; address: Address }
  /** A pixel is stored at no address. */
  | { kind: 'uninitialized'; use: 'stored' | 'address' | 'decision'; address?: Address; isAfterFirstChannel?: true }
  | { kind: 'divergence'; at: string; reached?: number; groupSize?: number }
  | { kind: 'fatal' | 'other'; text: string };

export type LoggedReport = LoggedProblem & { kernel?: string; sites: LoggedSite[] };

export function decodeAddress(space: string, value: bigint): Address {
  const bits = space === 'private' ? 32 : 48;
  const offset = BigInt.asIntN(bits, value);
  return {
    space: space === 'constant' ? 'global' : space,
    slot: Number(BigInt.asUintN(64, value - offset) >> BigInt(bits)),
    offsetBytes: Number(offset),
  };
}

function problemOf(headline: string, body: string[]): LoggedProblem {
  const at = /\b(\w+) memory address (0x[\da-f]+)$/.exec(headline);
  const address = at ? decodeAddress(at[1] ?? '', BigInt(at[2] ?? 0)) : undefined;
  const verb = headline.startsWith('Invalid write') ? 'write' : 'read';
  let found: RegExpExecArray | null;
  if (address && (found = /^Invalid (?:read|write) of size (\d+)/.exec(headline)))
    return { kind: 'invalid', verb, sizeBytes: Number(found[1]), address };
  if (address && /^\w+-write data race/.test(headline))
    return { kind: 'race', hasRead: headline.startsWith('Read'), address };
  if ((found = /^Index \((-?\d+)\) exceeds static array size \((\d+)\)/.exec(headline)))
    return { kind: 'array-index', index: Number(found[1]), length: Number(found[2]) };
  if (/^Invalid (read from write|write to read)-only/.test(headline)) return { kind: 'forbidden', verb };
  if ((found = /^Invalid memory (load|store) .* not aligned/.exec(headline)))
    return { kind: 'misaligned', verb: found[1] === 'load' ? 'read' : 'write' };
  if (headline.startsWith('Uninitialized value written')) return { kind: 'uninitialized', use: 'stored', address };
  if (/^Uninitialized address|uninitialized index/.test(headline)) return { kind: 'uninitialized', use: 'address' };
  if (headline.startsWith('Controlflow depends on uninit')) {
    const inspected = inspectedBy(body.find((line) => / call /.test(line)) ?? '');
    if (inspected === 'channels') return { kind: 'uninitialized', use: 'stored', isAfterFirstChannel: true };
    return { kind: 'uninitialized', use: inspected === 'pixel' ? 'stored' : inspected ? 'address' : 'decision' };
  }
  if ((found = /^Work-group divergence detected \((.*)\)/.exec(headline))) {
    const [, reached, groupSize] = /Only (\d+) out of (\d+)/.exec(body.join('\n'))?.map(Number) ?? [];
    return { kind: 'divergence', at: found[1] ?? '', reached, groupSize };
  }
  if (isFatal(headline)) return { kind: 'fatal', text: body[0]?.trim() ?? headline };
  return { kind: 'other', text: headline };
}

const isFatal = (line = '') => line.startsWith('OCLGRIND FATAL ERROR');

const triple = (label: RegExp, line: string) => label.exec(line)?.[1]?.split(',').map(Number);

/** A site is an entity's line, an instruction, then its place. The source line that follows is often the wrong one. */
function sitesOf(body: string[]): LoggedSite[] {
  const sites: LoggedSite[] = [];
  let entity: Pick<LoggedSite, 'workItem' | 'group'> = {};
  body.forEach((line, index) => {
    if (/^\t(\w+ entity|Entity|Work-item|Work-group):/.test(line)) {
      entity = { workItem: triple(/Global\(([\d,]+)\)/, line), group: triple(/\(([\d,]+)\)\s*$/, line) };
    }
    const [, row, column, file] = /^\tAt line (\d+)(?: \(column (\d+)\))? of (.*):$/.exec(line) ?? [];
    if (file === undefined && !/^\t(Debugging information not|\(location unknown)/.test(line)) return;
    const place = file && Number(row) > 0 ? { file, line: Number(row), byteColumn: Number(column ?? 1) } : undefined;
    sites.push({ ...entity, instruction: body[index - 1]?.trim() ?? '', place });
    entity = { group: entity.group };
  });
  return sites;
}

/** Where a log that is still being written can be cut without parting a report. */
export function lastReportStart(text: string): number {
  let start = 0;
  for (const { index } of text.matchAll(/\n\r?\n(?=\S)/g)) start = index;
  return start;
}

/** Reads what Oclgrind writes to stderr. Text that is no report is kept in `rest`. */
export function parseOclgrindLog(text: string): { reports: LoggedReport[]; rest: string } {
  const blocks: string[][] = [];
  for (const line of splitLines(text)) {
    if (!line.trim()) continue;
    const block = blocks.at(-1);
    // A multi-line instruction, such as a switch, is indented like the rest.
    if (block && (/^\s/.test(line) || (block.length === 1 && isFatal(block[0])))) block.push(line);
    else blocks.push([line]);
  }
  const reports: LoggedReport[] = [];
  let rest = '';
  for (const [headline = '', ...body] of blocks) {
    const kernel = body.map((line) => /^\tKernel: +(\S+)/.exec(line)?.[1]).find(Boolean);
    const problem = problemOf(headline, body);
    const sites = sitesOf(body);
    // Output that was cut short ends in part of a report.
    const isWhole = kernel && sites.length >= (problem.kind === 'race' ? 2 : 1);
    if (isWhole || problem.kind === 'fatal') reports.push({ ...problem, kernel, sites });
    else rest += `${[headline, ...body].join('\n')}\n`;
  }
  return { reports, rest };
}
