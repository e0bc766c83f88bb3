/** One value for each row, with each distinct value held once. It crosses between threads as fast as a copy of bytes. */
export interface RowValues<Value> {
  values: (Value | undefined)[];
  indices: Uint32Array;
}

export function rowValues<Row, Value>(
  rows: readonly Row[],
  valueOf: (row: Row) => Value | undefined,
): RowValues<Value> {
  const values: (Value | undefined)[] = [];
  const byIdentity = new Map<Value | undefined, number>();
  const byContent = new Map<string, number>();
  const indices = new Uint32Array(rows.length);
  rows.forEach((row, at) => {
    const value = valueOf(row);
    let index = byIdentity.get(value);
    if (index === undefined) {
      const content = JSON.stringify(value);
      index = byContent.get(content) ?? values.push(value) - 1;
      byContent.set(content, index);
      byIdentity.set(value, index);
    }
    indices[at] = index;
  });
  return { values, indices };
}

export const valueAt = <Value>({ values, indices }: RowValues<Value>, row: number) => values[indices[row] ?? -1];
