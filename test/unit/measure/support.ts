import { seededRandom, shuffled } from '../../../core/measure/random';
import { allowedIndices, type RandomSearch } from '../../../core/tune/search';
import { Space, type SpaceSource } from '../../../core/tune/space';
import recorded from '../../fixtures/tuning/gemm-h100.json';

export const spaceOf = (space: SpaceSource['space'], more: Partial<SpaceSource> = {}) =>
  new Space({
    space,
    where: [],
    path: ['tune'],
    vars: new Map(),
    defines: {},
    fixed: { set: {}, defines: {} },
    ...more,
  });

const space = spaceOf(recorded.space, { where: recorded.where });
const allowed = allowedIndices(space)!;
const timesNs = new Map(recorded.rows.map((row) => [row.slice(0, -1).join(), row.at(-1)!]));
const bestNs = Math.min(...timesNs.values());

export const recordedSize = { allowed: allowed.length, timed: timesNs.size };

/** Replays a search on the recorded space, with `workers` points out at a time. Gives its best over the true best. */
export function replay(Search: typeof RandomSearch, tries: number, seed: number, workers = 1): number {
  const random = seededRandom(seed);
  const search = new Search(space, random, shuffled(allowed, random));
  const timeOf = (point: readonly number[]) => timesNs.get(Object.values(space.configOf(point)).join())!;
  const points: (readonly number[])[] = [];
  while (points.length < tries) {
    const ended = points[points.length - workers];
    if (ended) search.tell(ended, timeOf(ended));
    points.push(search.next()!);
  }
  return Math.min(...points.map(timeOf)) / bestNs;
}
