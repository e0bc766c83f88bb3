import type { Locate } from '../build/diagnostics';
import { formatCount, plural } from '../format';
import type { PlannedBuffer } from '../plan/plan';
import { formatIndex, guessedSizeAdvice } from '../run/remarks';
import type { Finding, FindingKind, Note, Remarks, RemarkSite } from '../run/report';
import { elementCount } from '../types/cl-type';
import type { Judged } from './doubt';
import type { Address, LoggedReport, LoggedSite } from './oclgrind-log';
import {
  atLine,
  forbiddenAccess,
  misalignedEffect,
  raceRemedy,
  raceSentence,
  relianceSentence,
  sameBarrier,
} from './sentences';
import type { Tallied } from './tally';
import { actorOf, capitalised } from './words';

/** What turns the emulator's terms into the user's. */
export interface Naming {
  locate: Locate;
  bufferAt(this: void, slot: number): PlannedBuffer | undefined;
  /** How many dimensions a kernel's launch has. */
  rankOf(this: void, kernel: string): number;
  /** The group size that Check chose, for a launch of several dimensions that gives none. */
  chosenGroupOf?(this: void, kernel: string): number[] | undefined;
}

const kinds: Partial<Record<LoggedReport['kind'], FindingKind>> = {
  invalid: 'out-of-bounds',
  'array-index': 'out-of-bounds',
  forbidden: 'out-of-bounds',
  misaligned: 'misaligned-access',
  race: 'data-race',
  uninitialized: 'uninitialized',
  divergence: 'barrier-divergence',
};

function actionOf(report: LoggedReport, { instruction }: LoggedSite): string {
  if ('verb' in report) return `${report.verb}s`;
  if (report.kind === 'divergence') return 'waits';
  if (report.kind === 'uninitialized') return report.use === 'stored' ? 'writes' : 'uses';
  if (/@_Z\d+atom/.test(instruction)) return 'atomically updates';
  if (/^store |@_Z\d+(vstore|write_image)/.test(instruction)) return 'writes';
  if (/= load |@_Z\d+(vload|read_image)/.test(instruction)) return 'reads';
  return report.kind === 'race' && !report.hasRead ? 'writes' : 'accesses';
}

const indexAt = ({ type }: PlannedBuffer, offsetBytes: number) => Math.floor(offsetBytes / type.sizeBytes);

function elementAt({ space, offsetBytes }: Address, buffer?: PlannedBuffer): string {
  return buffer
    ? buffer.name + formatIndex(indexAt(buffer, offsetBytes), buffer.shape)
    : `byte ${formatCount(offsetBytes)} of a ${space} variable`;
}

function strayAccess(each: Judged, { address, sizeBytes }: LoggedReport & { kind: 'invalid' }, buffer?: PlannedBuffer) {
  const isBefore = address.offsetBytes < 0;
  const side = isBefore ? 'before the start' : 'past the end';
  if (address.slot === 0) return 'through a null pointer.';
  if (!buffer) {
    const space = address.space === 'global' ? 'constant' : address.space;
    return `${plural(sizeBytes, 'byte')} at byte ${formatCount(address.offsetBytes)} of a ${space} array, ${side} of it.`;
  }
  // A wide access may begin inside the buffer.
  const index = indexAt(buffer, isBefore ? address.offsetBytes : Math.max(address.offsetBytes, buffer.sizeBytes));
  const farthest = indexAt(buffer, isBefore ? each.lowestOffsetBytes : each.highestOffsetBytes + sizeBytes - 1);
  const reach = farthest === index ? '' : ` The farthest index is ${farthest}.`;
  const size = plural(elementCount(buffer.shape), 'element');
  return `${buffer.name}[${index}], ${side} of ${buffer.name}, which has ${size}.${reach}${guessedSizeAdvice(buffer)}`;
}

function messageOf(each: Judged, sites: RemarkSite[], naming: Naming, buffer?: PlannedBuffer): string {
  const { report } = each;
  const [first = { action: 'accesses' }, second] = sites;
  const who = capitalised(actorOf(first));
  switch (report.kind) {
    case 'invalid':
      return `${who} ${first.action} ${strayAccess(each, report, buffer)}`;
    case 'array-index':
      return `${who} ${first.action} index ${report.index} of an array of ${formatCount(report.length)}.`;
    case 'forbidden':
      return `${who} ${first.action} ${forbiddenAccess}`;
    case 'misaligned':
      return `${who} ${first.action} at an address that its type does not allow. ${misalignedEffect} For a vector, use vload or vstore.`;
    case 'race': {
      const other = second ?? first;
      const remedy = raceRemedy({
        isLocal: report.address.space === 'local',
        hasRead: report.hasRead,
        isInGroup: String(first.group) === String(other.group),
        chosenGroup: naming.chosenGroupOf?.(report.kernel ?? ''),
      });
      return `${raceSentence(first, other, elementAt(report.address, buffer))}${each.doubt ? '' : ` ${remedy}`}`;
    }
    case 'uninitialized':
      if (report.use === 'stored')
        return `${who} writes an uninitialised value to ${report.address ? elementAt(report.address, buffer) : 'an image'}.`;
      return `${who} uses an uninitialised value ${report.use === 'address' ? 'as an index or an address' : 'in a condition or a call'}.`;
    case 'divergence': {
      const problem = second
        ? `${who} waits at this ${report.at}, and others of its group at a different one${atLine(second, first)}.`
        : `Only ${report.reached ?? 'some'} of the ${report.groupSize ?? ''} work-items of ${actorOf({ ...first, workItem: undefined })} reach this ${report.at}.`;
      return `${problem} ${sameBarrier}`;
    }
    default:
      return `${report.text.replace(/\.$/, '')} (${actorOf(first)}).`;
  }
}

/** Puts the emulator's reports in the user's terms. */
export function describeReports(judged: readonly Judged[], naming: Naming): Remarks {
  const remarks: Remarks = { findings: [], notes: [] };
  for (const each of judged) {
    const { report, count, doubt } = each;
    const rank = naming.rankOf(report.kernel ?? '');
    const sites = report.sites.map((site): RemarkSite => ({
      ...(site.place && naming.locate(site.place.file, site.place.line, site.place.byteColumn)),
      action: actionOf(report, site),
      workItem: site.workItem?.slice(0, rank),
      group: site.group?.slice(0, rank),
    }));
    // A race is shown at its write.
    if (report.kind === 'race' && (sites[0]?.action === 'reads' || (!sites[0]?.file && sites[1]?.file)))
      sites.reverse();
    const address = 'address' in report ? report.address : undefined;
    const buffer = address?.space === 'global' ? naming.bufferAt(address.slot) : undefined;
    const { file, line, column } = sites[0] ?? {};
    const remark = { buffer: buffer?.name, file, line, column, kernel: report.kernel, count, sites };
    const message = messageOf(each, sites, naming, buffer);
    const kind = kinds[report.kind];
    if (kind && !doubt) remarks.findings.push({ kind, message, ...remark });
    else
      remarks.notes.push({
        kind: kind ? `possible-${kind}` : 'emulator',
        message: doubt ? `${message} ${doubt}` : message,
        ...remark,
      });
  }
  return remarks;
}

/** `use` is the first place where a kernel used what a buffer held before anything wrote it. */
export function relianceNote(buffer: string, use: Tallied, { locate }: Pick<Naming, 'locate'>): Note {
  const place = use.report.sites[0]?.place;
  return {
    kind: 'relies-on-zeros',
    buffer,
    kernel: use.report.kernel,
    ...(place && locate(place.file, place.line, place.byteColumn)),
    message: relianceSentence(use.report.kernel, buffer),
  };
}

/** One remark for each fault, however many launches met it, in the order of the source. */
export function mergeRemarks(all: readonly Remarks[], combine = (a: number, b: number) => a + b): Remarks {
  const keyOf = ({ kind, buffer, sites = [] }: Note) =>
    JSON.stringify([
      kind.replace('possible-', ''),
      buffer,
      sites.map(({ file, line, column, action }) => [file, line, column, action].join()).sort(),
    ]);
  function merged<T extends Finding | Note>(remarks: T[]): T[] {
    const byKey = new Map<string, T>();
    for (const remark of remarks) {
      const known = byKey.get(keyOf(remark));
      byKey.set(keyOf(remark), known ? { ...known, count: combine(known.count ?? 1, remark.count ?? 1) } : remark);
    }
    const order = ({ file = '' }: T) => remarks.findIndex((other) => (other.file ?? '') === file);
    return [...byKey.values()].sort((a, b) => order(a) - order(b) || (a.line ?? 0) - (b.line ?? 0));
  }
  const findings = merged(all.flatMap((each) => each.findings));
  const certain = new Set(findings.map(keyOf));
  return { findings, notes: merged(all.flatMap(({ notes }) => notes)).filter((note) => !certain.has(keyOf(note))) };
}
