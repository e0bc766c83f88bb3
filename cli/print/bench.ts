import { formatCount, formatDuration, formatRate } from '../../core/format';
import { differenceText } from '../../core/measure/agreement';
import { timingNotesOf } from '../../core/measure/rate-limits';
import type { Bench, BenchStep, DeviceResult, SweepPoint } from '../../core/measure/report';
import { type Peaks, placementText, placeUnder, rateText } from '../../core/measure/roofline';
import { formatPercent, spreadOf, type Timing, uncertaintyOf } from '../../core/measure/statistics';
import { colour, paragraphs, plain, table } from './text';

const timingHeadings = ['>Median', '>±95%', '>Spread', '>Fastest', '>Samples'];
const timingCells = (timing?: Timing) =>
  timing
    ? [
        colour.bold(formatDuration(timing.medianNs)),
        formatPercent(uncertaintyOf(timing)),
        formatPercent(spreadOf(timing)),
        formatDuration(timing.minNs),
        formatCount(timing.samples),
      ]
    : timingHeadings.map(() => '');

const stepHeadings = ['Kernel', ...timingHeadings, '>Bandwidth', '>Arithmetic'];
const stepCells = (step: BenchStep) => [
  plain(step.kernel) + (step.launches > 1 ? ` × ${formatCount(step.launches)}` : ''),
  ...timingCells(step),
  rateText(step.bytes, step.medianNs, 'B'),
  rateText(step.flops, step.medianNs, 'FLOP'),
];

const estimateNote = (steps: BenchStep[]) =>
  steps.some(({ bytes, flops }) => bytes?.estimated || flops?.estimated)
    ? colour.dim(
        '\n~ marks an estimate, where the work could not be counted. Give the step "bytes" and "flops" for exact rates.',
      )
    : steps.some(({ bytes, flops }) => bytes?.counted || flops?.counted)
      ? colour.dim('\nWork that the pad does not declare was counted on the device.')
      : '';

const notesText = (notes: string[]) => notes.map((note) => `\n${colour.cyan('note:')} ${plain(note)}`).join('');

function distributionText({ kernel, distribution: { lowNs, highNs, counts, beyond } }: BenchStep): string {
  const most = Math.max(...counts);
  const bars = counts.map((count) => ' ▁▂▃▄▅▆▇█'[Math.ceil((8 * count) / most)]).join('');
  const rest = beyond > 0 ? colour.dim(`  and ${formatCount(beyond)} slower`) : '';
  return `${plain(kernel)}  ${formatDuration(lowNs)} ${colour.cyan(bars)} ${formatDuration(highNs)}${rest}`;
}

export function benchText({ steps, total, coldCache, clockNote }: Bench): string {
  const rows = [...steps.map(stepCells), ...(steps.length > 1 ? [['all', ...timingCells(total)]] : [])];
  const heading = colour.dim(`${clockNote ? 'Times' : 'Device times'}, with a ${coldCache ? 'cold' : 'warm'} cache\n`);
  return paragraphs(heading + table(stepHeadings, rows) + estimateNote(steps), steps.map(distributionText).join('\n'));
}

export function rooflineText(peaks: Peaks, { steps }: Bench): string {
  const { single, double } = peaks.flopsPerSecond;
  const doubles = double ? `, ${formatRate(double, 'FLOP')} double` : '';
  const lines = steps.flatMap((step) => {
    const placement = placeUnder(peaks, step, step.medianNs);
    return placement ? [`${colour.bold(plain(step.kernel))}  ${placementText(placement, step)}`] : [];
  });
  return [
    `Measured peaks: ${formatRate(peaks.bytesPerSecond, 'B')}, ${formatRate(single, 'FLOP')} single${doubles}`,
    ...lines,
  ].join('\n');
}

export function sweepText(name: string, points: SweepPoint[]): string {
  const rows = points.flatMap((point) => {
    const status = point.status === 'ok' ? '' : colour.red(point.status);
    const steps = point.bench?.steps.map(stepCells) ?? [stepHeadings.map(() => '')];
    return steps.map((cells) => [String(point.value), ...cells, status]);
  });
  return (
    table([`>${plain(name)}`, ...stepHeadings, 'Status'], rows) +
    estimateNote(points.flatMap(({ bench }) => bench?.steps ?? [])) +
    notesText(timingNotesOf(points.map(({ bench }) => bench)))
  );
}

export function devicesText(results: DeviceResult[]): string {
  const rows = results.map((result) => {
    const name = plain(`${result.device.index}  ${result.device.name}`);
    if (result.status !== 'ok' && result.matches === undefined)
      return [name, ...timingCells(), '', `${colour.red(`${result.status}:`)} ${plain(result.message)}`];
    const { timing, matches, differences } = result;
    const outputs = differences?.map((difference) => `${difference.buffer} ${differenceText(difference)}`).join('; ');
    const expected = matches === undefined ? '' : matches ? colour.green('matches') : colour.red('wrong');
    return [name, ...timingCells(timing), expected, plain(outputs ?? 'the reference')];
  });
  const notes = results.flatMap(({ device, clockNote }) => (clockNote ? [`${device.name}: ${clockNote}`] : []));
  return table(['Device', ...timingHeadings, 'Expected', 'Outputs'], rows) + notesText(notes);
}
