const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) ||
  (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype);

/** Equal to `after`, and made of `before`'s own objects wherever they are equal, so that a view can skip those parts. */
export function reuseEqual<T>(before: unknown, after: T): T {
  if (before === after || !isPlain(before) || !isPlain(after) || Array.isArray(before) !== Array.isArray(after))
    return after;
  const keys = Object.keys(before);
  const entries = Object.entries(after).map(([key, value]) => [key, reuseEqual(before[key], value)] as const);
  const isEqual =
    keys.length === entries.length &&
    entries.every(([key, value], index) => key === keys[index] && Object.is(value, before[key]));
  if (isEqual) return before as T;
  return (Array.isArray(after) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
}
