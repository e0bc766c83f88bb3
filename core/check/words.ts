import type { RemarkSite } from '../run/report';
import { own } from '../text';

const formatId = (id: readonly number[]) => (id.length === 1 ? String(id[0]) : `(${id.join(', ')})`);

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Such as `work-item (3, 4)`. */
export function actorOf({ workItem, group }: RemarkSite): string {
  if (workItem) return `work-item ${formatId(workItem)}`;
  return group ? `group ${formatId(group)}` : 'a work-item';
}

const titles = {
  uninitialized: 'Uninitialised value',
  'possible-uninitialized': 'Possibly uninitialised',
  'possible-out-of-bounds': 'Possibly out of bounds',
  'first-nan': 'First NaN',
};

/** A heading for a kind of finding or note. */
export const titleOf = (kind: string) => own(titles, kind) ?? capitalised(kind.replaceAll('-', ' '));
