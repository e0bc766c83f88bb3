import { formatDuration } from '../../format';

/** The part of an axis that is on screen. */
export interface Span {
  start: number;
  length: number;
}

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

/** The nearest span that lies within 0 to `total`. None is the whole axis. */
export function fitSpan(span: Span | undefined, total: number): Span {
  const length = Math.min(span?.length ?? total, total);
  return { start: clamp(span?.start ?? 0, 0, total - length), length };
}

/** Magnifies by `factor`, keeping still the point that is `anchor` (0 to 1) of the way along. */
export function zoomSpan(span: Span, factor: number, anchor: number, shortest: number, total: number): Span {
  const length = Math.min(Math.max(span.length / factor, shortest), total);
  return fitSpan({ start: span.start + (span.length - length) * clamp(anchor, 0, 1), length }, total);
}

/** Round positions for about `count` ticks. */
export function ticksOf({ start, length }: Span, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(length / count));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= length / count) ?? 10);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor((start + length) / step) - first + 1 }, (_, tick) => (first + tick) * step);
}

/** Zoomed far in, ticks differ only in late digits, so later ones are told as distances from the first. */
export function timeTickText(tickNs: number, ticks: number[]): string {
  const [first = 0] = ticks;
  const areDistinct = ticks.every((ns) => Number(ns.toPrecision(3)) === ns);
  return areDistinct || tickNs === first ? formatDuration(tickNs) : `+${formatDuration(tickNs - first)}`;
}
