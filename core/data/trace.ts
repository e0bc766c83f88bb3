import { formatRate } from '../format';
import type { RunEvent } from '../run/report';

export const endNs = (event: RunEvent) => event.startNs + event.durationNs;

export const lastEndNs = (events: readonly RunEvent[]) =>
  events.reduce((last, event) => Math.max(last, endNs(event)), 0);

/** How much of a run a timeline opens on. Reads that follow a long check would squeeze all the work into one corner. */
export function openingNs(events: readonly RunEvent[]): number {
  const [workNs, totalNs] = [lastEndNs(events.filter(({ kind }) => kind !== 'read')), lastEndNs(events)];
  return workNs > 0 && workNs < totalNs / 4 ? workNs * 1.05 : totalNs;
}

/** Such as `12.5 GB/s`, for each amount that the event declares. */
export function ratesOf({ bytes, flops, durationNs }: RunEvent): string[] {
  const rate = (amount: number | undefined, unit: 'FLOP' | 'B') =>
    amount && durationNs > 0 ? [formatRate((amount * 1e9) / durationNs, unit)] : [];
  return [...rate(flops, 'FLOP'), ...rate(bytes, 'B')];
}

export const rateText = (event: RunEvent) => ratesOf(event).join(', ');

export const eventTitle = ({ kind, name }: RunEvent) => (kind === 'kernel' ? name : `${kind} ${name}`);

/** Slices on one track may not overlap, so each event takes the first track that is free. */
function tracksOf(events: readonly RunEvent[]): Map<RunEvent, number> {
  const freeFromNs: number[] = [];
  const inOrder = events.toSorted((a, b) => a.startNs - b.startNs);
  return new Map(
    inOrder.map((event) => {
      const free = freeFromNs.findIndex((ns) => ns <= event.startNs);
      const track = free < 0 ? freeFromNs.length : free;
      freeFromNs[track] = endNs(event);
      return [event, track + 1];
    }),
  );
}

/** A run in Chrome's trace event format, which Perfetto opens. Its times are microseconds. */
export function chromeTrace(events: readonly RunEvent[], deviceName: string): string {
  const tracks = tracksOf(events);
  const placeOf = (event: RunEvent) => ({ pid: 1, tid: tracks.get(event), ts: event.startNs / 1000 });
  const names = [
    { ph: 'M', name: 'process_name', pid: 1, args: { name: deviceName } },
    ...[...new Set(tracks.values())].map((tid) => ({
      ph: 'M',
      name: 'thread_name',
      pid: 1,
      tid,
      args: { name: 'running' },
    })),
  ];
  let flowId = events.length;
  const slices = events.flatMap((event, id) => {
    const { kind, queuedNs, submittedNs, startNs, durationNs, bytes, flops, after } = event;
    const wait = (name: string, fromNs: number, toNs: number) => [
      { ph: 'b', cat: 'queue', name, id, pid: 1, tid: 1, ts: fromNs / 1000, args: { command: eventTitle(event) } },
      { ph: 'e', cat: 'queue', name, id, pid: 1, tid: 1, ts: toNs / 1000 },
    ];
    const flows = after.flatMap((index) => {
      const [earlier, flow] = [events[index], { cat: 'dependency', name: 'after', id: flowId++, bp: 'e' }];
      return earlier
        ? [
            { ph: 's', ...flow, ...placeOf(earlier) },
            { ph: 'f', ...flow, ...placeOf(event) },
          ]
        : [];
    });
    const args = { bytes, flops, rate: rateText(event) || undefined };
    return [
      ...wait('queued', queuedNs, submittedNs),
      ...wait('submitted', submittedNs, startNs),
      { ph: 'X', cat: kind, name: eventTitle(event), ...placeOf(event), dur: durationNs / 1000, args },
      ...flows,
    ];
  });
  return JSON.stringify({ displayTimeUnit: 'ns', traceEvents: [...names, ...slices] });
}
