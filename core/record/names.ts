// Puts a recorded kernel's numbers in the user's terms.
import { groupCountsOf } from '../check/sampling';
import type { Plan } from '../plan/plan';
import { formatIndex } from '../run/remarks';
import type { Remark, RemarkSite } from '../run/report';
import { elementCount } from '../types/cl-type';
import { type BoundObject, type Entry, type Fault, objectsOf, pixelBytes, type RecordedLaunch } from './layout';
import type { Site, SiteTable } from './table';

const actions = { read: 'reads', write: 'writes', atomic: 'atomically updates' };

export const elementBytesOf = ({ buffer, elementBytes = 1 }: BoundObject) => buffer?.type.sizeBytes ?? elementBytes;
export const objectName = ({ buffer, name }: BoundObject) => buffer?.name ?? name;

/** Such as `tile[1][17]`. An index outside a buffer is flat, and one outside an array shows in its first brackets. */
export function elementName(object: BoundObject, offsetBytes: number): string {
  const { buffer, lengths } = object;
  const index = Math.floor(offsetBytes / (buffer?.image ? pixelBytes : elementBytesOf(object)));
  if (buffer)
    return (
      buffer.name + (index >= 0 && index < elementCount(buffer.shape) ? formatIndex(index, buffer.shape) : `[${index}]`)
    );
  const brackets = lengths.map((length, axis) => {
    const outer = Math.floor(index / elementCount(lengths.slice(axis + 1)));
    return `[${axis === 0 ? outer : ((outer % length) + length) % length}]`;
  });
  return lengths.length === 0 && index !== 0 ? `(&${object.name})[${index}]` : object.name + brackets.join('');
}

/** The same with the field, such as `rays[3].origin`, and with the lane if `site` uses only some. */
export function placeName(object: BoundObject, offsetBytes: number, site?: Site): string {
  const namesLane = site?.access?.usesLanes ?? false;
  const bytes = elementBytesOf(object);
  return (
    elementName(object, offsetBytes) +
    (bytes === object.elementBytes ? (object.fieldAt?.(offsetBytes % bytes, namesLane) ?? '') : '')
  );
}

export class Names {
  constructor(
    readonly table: SiteTable,
    readonly plan: Plan,
    readonly launches: RecordedLaunch[],
  ) {}

  site({ site }: Pick<Fault, 'site'>): Site | undefined {
    return this.table.sites[site];
  }

  object({ launch, object }: Entry): BoundObject | undefined {
    const step = this.launches[launch];
    return step && objectsOf(this.table, this.plan, step)[object];
  }

  /** Who did what, and where. */
  party(fault: Fault): RemarkSite {
    const { position, access } = this.site(fault) ?? {};
    const { launch, group, id } = fault.first;
    const step = this.launches[launch];
    const counts = step ? groupCountsOf(step) : [];
    const isCopy = access?.builtIn?.startsWith('async_');
    return {
      ...position,
      action: access ? actions[access.builtIn?.startsWith('atomic_load') ? 'read' : access.operation] : 'waits',
      workItem: isCopy ? undefined : id.slice(0, counts.length),
      group: counts.map((count, axis) => Math.floor(group / elementCount(counts.slice(0, axis))) % count),
    };
  }

  /** A remark at the first of its parties. */
  remark<Kind extends string>(kind: Kind, message: string, fault: Fault, sites = [this.party(fault)]): Remark<Kind> {
    const { file, line, column } = sites[0] ?? {};
    const kernel = this.launches[fault.first.launch]?.kernel;
    return {
      kind,
      message,
      buffer: this.object(fault.first)?.buffer?.name,
      file,
      line,
      column,
      kernel,
      count: fault.count,
      sites,
    };
  }
}
