const threeDigits = (value: number) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

function scaled(value: number, step: number, units: readonly string[]): string {
  let unit = 0;
  for (; Math.abs(value) >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
  return `${threeDigits(value)} ${units[unit]}`;
}

export const formatDuration = (ns: number) => scaled(ns, 1000, ['ns', 'µs', 'ms', 's']);

export const formatBytes = (bytes: number) => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);

export const formatRate = (perSecond: number, unit: 'B' | 'FLOP' | 'OP') =>
  scaled(
    perSecond,
    1000,
    ['', 'k', 'M', 'G', 'T', 'P'].map((prefix) => `${prefix}${unit}/s`),
  );

// Intl's first use costs a short-lived process tens of milliseconds.
export const formatCount = (count: number | bigint) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string, nouns = `${noun}s`) =>
  `${formatCount(count)} ${count === 1 ? noun : nouns}`;
