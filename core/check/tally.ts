import type { LoggedReport, LoggedSite } from './oclgrind-log';

/** Reports that differ only in who made them, and where in one allocation. */
export interface Tallied {
  /** The one by the lowest work-item, which is the same however the emulator's threads ran. */
  report: LoggedReport;
  count: number;
  lowestOffsetBytes: number;
  highestOffsetBytes: number;
  /** For the first few reports, the work-groups that took part. */
  parties: string[][];
}

const keptParties = 4;

export const placeKey = ({ place }: LoggedSite) => (place ? `${place.file}:${place.line}:${place.byteColumn}` : '');

function keyOf(report: LoggedReport): string {
  const { space, slot, offsetBytes = 0 } = ('address' in report && report.address) || {};
  return [
    report.kernel,
    report.kind,
    'verb' in report && report.verb,
    'use' in report && report.use,
    'isAfterFirstChannel' in report,
    'text' in report && report.text,
    space,
    space === 'global' && slot,
    offsetBytes < 0,
    ...report.sites.map(placeKey).sort(),
  ].join('|');
}

const rank = ({ sites }: LoggedReport) =>
  sites.flatMap(({ workItem = [], group = [] }) => [...group.toReversed(), ...workItem.toReversed()]);

function comesFirst(a: LoggedReport, b: LoggedReport): boolean {
  const other = rank(b);
  const differences = rank(a).map((id, index) => id - (other[index] ?? 0));
  return (differences.find(Boolean) ?? 0) < 0;
}

/** Groups reports as they come, so that memory does not grow with the number of work-items. */
export class Tally {
  private readonly groups = new Map<string, Tallied>();

  get all(): Tallied[] {
    return [...this.groups.values()];
  }

  add(reports: readonly LoggedReport[]): this {
    for (const report of reports) {
      const key = keyOf(report);
      const offset = ('address' in report && report.address?.offsetBytes) || 0;
      const group = this.groups.get(key) ?? {
        report,
        count: 0,
        lowestOffsetBytes: offset,
        highestOffsetBytes: offset,
        parties: [],
      };
      this.groups.set(key, group);
      group.count++;
      group.lowestOffsetBytes = Math.min(group.lowestOffsetBytes, offset);
      group.highestOffsetBytes = Math.max(group.highestOffsetBytes, offset);
      if (comesFirst(report, group.report)) group.report = report;
      const party = report.sites.map((site) => String(site.group));
      if (group.parties.length < keptParties && !group.parties.some((known) => String(known) === String(party)))
        group.parties.push(party);
    }
    return this;
  }
}
