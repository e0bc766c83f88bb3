import type { PadNumber } from '../pad/schema';
import type { TrialResources, TuneResult } from './report';

export type SortKey = 'medianNs' | 'samples' | 'status' | keyof TrialResources | `config.${string}`;

function valueOf(result: TuneResult, key: SortKey): PadNumber | undefined {
  if (key === 'medianNs' || key === 'samples' || key === 'status') return result[key];
  return key.startsWith('config.')
    ? result.config[key.slice('config.'.length)]
    : result.resources?.[key as keyof TrialResources];
}

/** Results without the value come last either way. Ties go to the faster. */
export function sortResults(results: readonly TuneResult[], key: SortKey, descending: boolean): TuneResult[] {
  const order = (a?: PadNumber, b?: PadNumber, sign = 1) =>
    a === b ? 0 : a === undefined ? 1 : b === undefined ? -1 : a < b ? -sign : sign;
  return results.toSorted(
    (a, b) => order(valueOf(a, key), valueOf(b, key), descending ? -1 : 1) || order(a.medianNs, b.medianNs),
  );
}

const mostPlotted = 1500;
const columnWidth = 0.5;

/**
 * Times by one name's value. Each value has a column at a whole number, and its points are fanned out across it.
 * The series are the places, every time, the best time for each value, and the marked result's.
 */
export function plotByName(results: readonly TuneResult[], name: string, marked?: TuneResult) {
  const timed = sortResults(
    results.filter(({ medianNs }) => medianNs),
    `config.${name}`,
    false,
  );
  const stride = Math.ceil(timed.length / mostPlotted);
  const values = [...new Set(timed.map(({ config }) => config[name]))];
  const columns = new Map(values.map((value, column) => [value, column]));
  const points = timed
    .flatMap((result, index) => {
      const isBest = result.config[name] !== timed[index - 1]?.config[name];
      // Multiples of the golden ratio spread evenly, and never coincide.
      const offset = isBest ? 0 : (((index * 0.618_034) % 1) - 0.5) * columnWidth;
      const place = (columns.get(result.config[name]) ?? 0) + offset;
      return isBest || result === marked || index % stride === 0 ? [{ result, isBest, place }] : [];
    })
    .sort((a, b) => a.place - b.place);
  const timesOf = (isShown: (point: (typeof points)[number]) => boolean) =>
    points.map((point) => (isShown(point) ? (point.result.medianNs ?? null) : null));
  const series: [number[], ...(number | null)[][]] = [
    points.map(({ place }) => place),
    timesOf(() => true),
    timesOf(({ isBest }) => isBest),
    timesOf(({ result }) => result === marked),
  ];
  return { labels: values.map(String), series };
}
