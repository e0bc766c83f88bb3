/** A set of the things that a value was computed from, one bit each. */
export type Sources = bigint;

export const axes = [0, 1, 2];

/** The position of the work-item, or of its group, along one axis. */
export const fromAxis = (axis: number): Sources => 1n << BigInt(axis);
export const fromAnyAxis: Sources = 7n;
/** The group's size, or a position inside it. */
export const fromGroup: Sources = 8n;
/** Something that the analysis could only bound loosely, so that a bad index may be a false alarm. */
export const fromVague: Sources = 16n;
/** A scalar argument's lane, or a buffer's data. */
export const fromInput = (index: number): Sources => 32n << BigInt(index);
export const fromAnyInput: Sources = ~31n;

export const overlaps = (a: Sources, b: Sources): boolean => (a & b) !== 0n;

export const unionOf = (sets: readonly Sources[]): Sources => sets.reduce((all, sources) => all | sources, 0n);

export const sourcesIn = (list: readonly { sources: Sources }[]): Sources =>
  unionOf(list.map(({ sources }) => sources));
