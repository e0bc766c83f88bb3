import { formatBytes, formatDuration } from '../../core/format';

/** Lower is always better. */
export interface Figure {
  what: string;
  value: number;
  /** Milliseconds unless it says otherwise. */
  unit?: 'ms' | 'bytes' | '%';
  /** Measured in the same run, in the same unit. */
  baseline?: { name: string; value: number };
  target?: { timesFaster: number } | { atMostTimes: number } | { atMostMore: number } | { atMost: number };
}

function amount(value: number, unit: Figure['unit']): string {
  if (unit === '%') return `${value.toFixed(1)} %`;
  return unit === 'bytes' ? formatBytes(value) : formatDuration(value * 1e6);
}

function goalOf({ target, baseline, unit }: Figure): { text: string; limit: number } | undefined {
  const base = baseline?.value ?? NaN;
  if (!target) return undefined;
  if ('atMost' in target) return { text: `at most ${amount(target.atMost, unit)}`, limit: target.atMost };
  if ('atMostTimes' in target) return { text: `at most ${target.atMostTimes}x`, limit: base * target.atMostTimes };
  if ('atMostMore' in target) {
    return { text: `at most ${amount(target.atMostMore, unit)} more`, limit: base + target.atMostMore };
  }
  const text = target.timesFaster === 1 ? 'no slower' : `${target.timesFaster}x faster`;
  return { text, limit: base / target.timesFaster };
}

function ratioOf({ value, baseline, unit = 'ms' }: Figure): string {
  if (!baseline?.value || !value) return '';
  const ratio = value / baseline.value;
  return unit === 'ms' && ratio < 1 ? `${(1 / ratio).toFixed(2)}x faster` : `${ratio.toFixed(2)}x`;
}

export function cellsOf(figure: Figure): string[] {
  const { what, value, unit, baseline } = figure;
  const goal = goalOf(figure);
  const verdict = !goal || Number.isNaN(goal.limit) ? '' : value <= goal.limit ? 'met' : 'MISSED';
  const beside = baseline ? `${amount(baseline.value, unit)}, ${baseline.name}` : '';
  return [what, amount(value, unit), beside, ratioOf(figure), goal?.text ?? '', verdict];
}

/** Aligned Markdown, which reads well in a terminal and can be pasted into the manual. */
export function tableOf(figures: Figure[]): string {
  const header = ['What', 'Measured', 'Baseline', 'Ratio', 'Target', 'Result'];
  const rows = figures.map(cellsOf);
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  return [header, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
