import { formatCount, formatDuration, formatRate, plural } from '../../core/format';
import type { FormField, LaunchForm } from '../../core/plan/form';
import { isLineUnknown, isWarning } from '../../core/run/remarks';
import type { BufferResult, Remark, Report, RunEvent, RunResult } from '../../core/run/report';
import { elementCount, lanesOf } from '../../core/types/cl-type';
import { buildText, resourcesText } from './build';
import { colour, paragraphs, place, plain, table } from './text';

const shownValues = 16;

function fieldText({ resolved, guessed }: FormField, separator?: string): string {
  const value = Array.isArray(resolved) && separator ? resolved.map(Number).join(separator) : resolved;
  return plain(typeof value === 'string' ? value : JSON.stringify(value)) + (guessed ? colour.yellow('?') : '');
}

export function launchText({ steps, buffers }: LaunchForm): string {
  const launches = steps.filter((step) => step.kind === 'launch').filter(({ global }) => global.resolved);
  const lines = launches.map(({ kernel, global, local, offset, args }) => {
    const ranges = Object.entries({ global, local, offset }).filter(([, field]) => field.resolved);
    const values = args.filter(
      ({ arg, field }) => field.resolved !== undefined && (field.resolved !== arg.name || arg.kind === 'value'),
    );
    return [
      colour.bold(plain(kernel)),
      ...ranges.map(([name, field]) => `${name} ${fieldText(field, ' × ')}`),
      ...values.map(({ arg, field }) => `${plain(arg.name)} = ${fieldText(field)}`),
    ].join('  ');
  });
  const fields = [
    ...launches.flatMap(({ global, local, args }) => [global, local, ...args.map(({ field }) => field)]),
    ...buffers.map(({ shape }) => shape),
  ];
  if (lines.length > 0 && fields.some(({ guessed }) => guessed))
    lines.push(colour.dim('? marks a guess. Set it in the pad, or with --set, --global and --local.'));
  return lines.join('\n');
}

/** Alike commands are summed, so that a long loop stays one line. */
function eventsText(events: readonly RunEvent[]): string {
  const groups = new Map<string, RunEvent & { count: number }>();
  for (const event of events) {
    const group = groups.get(`${event.kind} ${event.name}`) ?? {
      ...event,
      count: 0,
      durationNs: 0,
      bytes: 0,
      flops: 0,
    };
    group.count++;
    for (const key of ['durationNs', 'bytes', 'flops'] as const) group[key] = (group[key] ?? 0) + (event[key] ?? 0);
    groups.set(`${event.kind} ${event.name}`, group);
  }
  const rows = [...groups.values()].map(({ kind, name, count, durationNs, bytes, flops }) => {
    const rate = (amount: number | undefined, unit: 'B' | 'FLOP') =>
      amount && durationNs ? formatRate((amount / durationNs) * 1e9, unit) : '';
    const emphasis = kind === 'kernel' ? colour.bold : colour.dim;
    const cells = [
      kind,
      plain(name),
      count > 1 ? formatCount(count) : '',
      formatDuration(durationNs),
      kind === 'read' ? '' : rate(bytes, 'B'),
      rate(flops, 'FLOP'),
    ];
    return cells.map((cell) => cell && emphasis(cell));
  });
  return table(['Event', 'Name', '>Count', '>Time', '>Bandwidth', '>Arithmetic'], rows);
}

function bufferText([name, buffer]: [string, BufferResult]): string {
  const { type, shape, guessed, head, summary, comparison, layout, written } = buffer;
  const lanes = lanesOf(layout).length;
  const count = Math.min(head.length / lanes, Math.max(1, Math.floor(shownValues / lanes / (written ? 1 : 4))));
  const elements = Array.from({ length: count }, (_, index) =>
    head.slice(index * lanes, (index + 1) * lanes).join(', '),
  );
  const facts = [
    summary.min !== undefined && `min ${summary.min}  max ${summary.max}  mean ${Number(summary.mean?.toPrecision(7))}`,
    summary.nanCount > 0 && colour.yellow(plural(summary.nanCount, 'NaN')),
    summary.infinityCount > 0 && colour.yellow(plural(summary.infinityCount, 'infinity', 'infinities')),
  ];
  const errors =
    comparison &&
    `worst error ${comparison.maxAbsoluteError} absolute, ${comparison.maxRelativeError} relative, ${comparison.maxUlpError} ULP`;
  return [
    [
      `${(written ? colour.bold : colour.dim)(plain(name))}  ${plain(type)}[${shape.join(' × ')}]${guessed ? colour.yellow('?') : ''}`,
      ...facts,
    ]
      .filter(Boolean)
      .join('  '),
    `  ${elements.map((element) => (lanes > 1 ? `(${element})` : element)).join(' ')}${count < elementCount(shape) ? ' …' : ''}`,
    comparison &&
      `  ${comparison.passed ? colour.green('matches') : colour.red(plural(comparison.mismatches, 'mismatch', 'mismatches'))}: ${errors}`,
  ]
    .filter(Boolean)
    .join('\n');
}

const times = ({ count = 1 }: Remark) => (count > 1 ? colour.dim(` (${formatCount(count)} times)`) : '');

export function remarksText({ findings, notes }: Pick<RunResult, 'findings' | 'notes'>): string {
  const line = (label: string, remark: Remark) =>
    `${colour.bold(place(remark))}${label} ${plain(remark.message)}${times(remark)}`;
  return [
    ...findings.map((each) => line(colour.red(`${each.kind}:`), each)),
    ...notes.map((each) => line(isWarning(each) ? colour.yellow('warning:') : colour.cyan('note:'), each)),
  ].join('\n');
}

export const checkAdvice = (report: Report) =>
  isLineUnknown(report) && `To find the line, run ${colour.bold('clpad check')} with the same file and settings.`;

const section = (title: string, text = '') => text.trim() && `${colour.dim(title)}\n${plain(text).trimEnd()}`;

export function outputText({ run, lastOutput }: Report): string {
  const output = run ?? lastOutput;
  return paragraphs(section('printf', output?.printf), section('From the driver', output?.driverOutput));
}

export function runText(report: Report): string {
  const { build, form, run } = report;
  const remarks = run ?? report.portability;
  const launched = build?.kernels.filter(({ name }) =>
    form?.steps.some((step) => step.kind === 'launch' && step.kernel === name),
  );
  return paragraphs(
    buildText(report),
    launched && resourcesText(launched),
    form && launchText(form),
    run && eventsText(run.events),
    run && Object.entries(run.buffers).map(bufferText).join('\n'),
    outputText(report),
    remarks && remarksText(remarks),
    checkAdvice(report),
  );
}
