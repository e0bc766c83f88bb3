import { idle } from './hardware';

/** The commonest of some distances, if it is nearly all of them. */
function usual(distances: number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const each of distances) counts.set(each, (counts.get(each) ?? 0) + 1);
  const [distance, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count >= 0.75 * distances.length ? distance : undefined;
}

/** How far apart a warp's active neighbours are, within a row of the group and from one row to the next. */
export function stridesOf(offsets: readonly number[], warp: number, local: readonly number[]) {
  const rowLength = local.find((extent) => extent > 1) ?? 1;
  const active = offsets.flatMap((offset, lane) =>
    offset === idle ? [] : { offset, lane, row: Math.floor((warp * offsets.length + lane) / rowLength) },
  );
  const along = active.flatMap(({ offset, row }, at) => {
    const next = active[at + 1];
    return next?.row === row ? next.offset - offset : [];
  });
  const across = active.flatMap(({ offset, lane }) => {
    const below = offsets[lane + rowLength] ?? idle;
    return below === idle ? [] : below - offset;
  });
  const strideBytes = usual(along);
  const rowStrideBytes = usual(across);
  const rowsFollow = strideBytes !== undefined && rowStrideBytes === strideBytes * rowLength;
  return { strideBytes, rowStrideBytes: rowsFollow ? undefined : rowStrideBytes };
}
