// The shadow memory of `assets/kernels/record-check.cl`: how it is laid out for a launch, and how a word's bits are shared.
import {
  type BoundObject,
  kindCount,
  type LaunchSettings,
  ownKinds,
  pixelBytes,
  type RecordedLaunch,
} from '../../record/layout';
import { NotFollowed, type SiteTable } from '../../record/table';
import { elementCount } from '../../types/cl-type';
import { groupCountOf } from '../sampling';

export const checkKinds = {
  raceInGroup: ownKinds,
  raceOfGroups: ownKinds + 1,
  unset: ownKinds + 2,
  diverged: ownKinds + 3,
  likeWrites: ownKinds + 4,
  needsCells: ownKinds + 5,
  needsEpochs: ownKinds + 6,
  needsSlot: ownKinds + 7,
  readsBlank: ownKinds + 8,
  unlikeCalls: ownKinds + 9,
  unawaited: ownKinds + 10,
  watched: ownKinds + 11,
};
export const mostWatches = kindCount - checkKinds.watched;

const stateBits = 30;
const [fewestClassBits, mostClassBits] = [3, 10];
const slotHeaderWords = 16;
const widestCell = 16;

export const bitsFor = (count: number) => Math.ceil(Math.log2(count));

/** What runs have shown that the shadow needs. It only grows. */
export interface Needs {
  /** The bytes that one cell may stand for at most, by `keyOf`. An object here has cells, whatever its signature says. */
  cellBytes: Map<string, number>;
  epochBits: number;
  subBits: number;
}

/** Two arguments with one buffer are one memory. */
export const keyOf = ({ buffer, number }: BoundObject) => (buffer ? `buffer ${buffer.name}` : String(number));

export interface ShadowDevice {
  /** How many groups can run at once. */
  groupsAtOnce(this: void, groupSize: number, localBytes: number): number;
  /** The most memory that a pass may take. */
  roomBytes: number;
}

/** One run of the plan, and the part of the question that it answers. */
export interface Pass {
  /** Which part of global memory has cells. */
  window: number;
  /** Which bits of written values are compared. Zero folds all of them. */
  slice: number;
  /** Races between sub-groups, where `sub_group_barrier` orders nothing. */
  bySubGroup: boolean;
}

const lowestBit = (bytes: number) => bytes & -bytes;

/** A first guess, which a run corrects. */
function cellBytesOf(object: BoundObject, { sites }: SiteTable): number {
  const accesses = sites.flatMap(
    (site) => ((site?.access?.space ?? object.space) === object.space && site?.access) || [],
  );
  const smallest = accesses.reduce((least, { unitBytes = 1 }) => Math.min(least, unitBytes), widestCell);
  const { elementBytes = 1, laneBytes = 1 } = object;
  const isWhole = elementBytes / laneBytes <= 4 && accesses.every(({ usesLanes }) => !usesLanes);
  return Math.min(widestCell, Math.max(smallest, isWhole ? lowestBit(elementBytes) : laneBytes));
}

export class LaunchShadow {
  readonly windows: number;
  readonly slices: number;
  readonly sizeBytes: number;
  /** With one, a race in global memory is not known to be within a group or between groups. */
  readonly cellWords: number;
  private readonly places = new Map<string, { firstCell: number; shift: number }>();
  private readonly slots: number;
  private readonly slotWords: number;
  private readonly windowCells: number;
  private readonly classBits: number;
  private readonly groupSize: number;

  /** `blanks` are buffers with no `init` that nothing has written yet. */
  constructor(
    launch: RecordedLaunch,
    readonly objects: (BoundObject | undefined)[],
    private readonly known: {
      table: SiteTable;
      needs: Needs;
      blanks: ReadonlySet<string>;
      usesGroups: boolean;
      ordersGlobal: boolean;
    },
    device: ShadowDevice,
  ) {
    const { table, needs, usesGroups } = known;
    const cells = { global: 0, local: 0, constant: 0, private: 0 };
    let localBytes = 0;
    for (const object of objects) {
      const isWritten =
        object &&
        (object.arg ? object.arg.kind === 'local' || (object.arg.kind === 'buffer' && object.arg.writes) : true);
      if (!object || (object.space !== 'global' && object.space !== 'local')) continue;
      const [key, { space, buffer }] = [keyOf(object), object];
      if (this.places.has(key) || !(isWritten || needs.cellBytes.has(key))) continue;
      const cellBytes = buffer?.image
        ? pixelBytes
        : Math.min(cellBytesOf(object, table), needs.cellBytes.get(key) ?? widestCell);
      this.places.set(key, { firstCell: cells[space], shift: Math.log2(cellBytes) });
      cells[space] += buffer?.image ? elementCount(buffer.shape) : Math.ceil(object.sizeBytes / cellBytes);
      if (space === 'local') localBytes += object.sizeBytes;
    }
    const groups = groupCountOf(launch);
    this.groupSize = elementCount(launch.local);
    const itemBits = this.partyBits + needs.epochBits + needs.subBits;
    const rankBits = bitsFor(groups * this.groupSize);
    const isOrdered = known.ordersGlobal || table.needs.copies || table.needs.subGroups;
    this.cellWords = isOrdered || stateBits - rankBits < 2 * fewestClassBits ? 2 : 1;
    const launchBits = this.cellWords === 1 ? rankBits : bitsFor(groups);
    this.classBits = Math.min(mostClassBits, stateBits - launchBits, stateBits - itemBits);
    if (this.classBits < fewestClassBits) throw new NotFollowed('a launch with so many groups or barriers');
    this.slices = Math.ceil(32 / (this.classBits - 1));
    this.slotWords = slotHeaderWords + cells.local + (cells.local % 2);
    this.slots = usesGroups ? Math.min(groups, device.groupsAtOnce(this.groupSize, localBytes)) : 0;
    const slotBytes = 4 * this.slots * this.slotWords;
    const globalCellBytes = 4 * this.cellWords;
    const room = Math.floor(Math.max(device.roomBytes - slotBytes, device.roomBytes / 2) / globalCellBytes);
    this.windowCells = Math.min(cells.global, Math.max(1, room));
    this.windows = Math.max(1, Math.ceil(cells.global / (this.windowCells || 1)));
    this.sizeBytes = slotBytes + globalCellBytes * this.windowCells;
  }

  /** A group's copy is one more party. */
  private get partyBits(): number {
    return bitsFor(this.groupSize + Number(this.known.table.needs.copies));
  }

  cellAt(object: BoundObject | undefined, offsetBytes: number): number {
    const place = object && this.places.get(keyOf(object));
    return place ? place.firstCell + Math.floor(offsetBytes / 2 ** place.shift) : -1;
  }

  /** Each watch is a `clpad_watch`. */
  settingsFor({ window, slice, bySubGroup }: Pass, watches: number[][]): LaunchSettings {
    const { slots, slotWords, windowCells, classBits, partyBits, groupSize, known } = this;
    const subBits = bySubGroup ? 0 : known.needs.subBits;
    const valueShift = slice < this.slices ? slice * (classBits - 1) : 0;
    const memory = [slots, slotWords, window * windowCells, windowCells];
    const bits = [classBits, partyBits, subBits, valueShift, Number(bySubGroup), groupSize, this.cellWords];
    return {
      settings: [...memory, ...bits, watches.length, ...watches.flat()],
      own: (object) => {
        const place = this.places.get(keyOf(object));
        const startsUnset =
          object.space === 'local' || (object.buffer !== undefined && known.blanks.has(object.buffer.name));
        return [(place ? 256 * place.firstCell + 4 * place.shift + 1 : 0) + 2 * Number(startsUnset)];
      },
    };
  }
}
