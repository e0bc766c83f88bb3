import { type Command, Option } from 'commander';
import type { Job } from '../core/contract/job';
import { underPeaks } from '../core/measure/rate-limits';
import type { Bench } from '../core/measure/report';
import { type Peaks, perSecond, placeUnder } from '../core/measure/roofline';
import { Refusal } from '../core/outcome';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions, namedValue, targetOf } from './job';
import { benchText, devicesText, rooflineText, sweepText } from './print/bench';
import { buildText } from './print/build';
import { startProgress } from './print/progress';
import { checkAdvice, launchText, remarksText } from './print/run';
import { paragraphs } from './print/text';
import { sweepRegisters } from './register-sweep';
import { reportJson } from './report-json';

interface BenchOptions extends JobOptions {
  cold?: boolean;
  roofline?: boolean;
  remeasure?: boolean;
  sweep?: string;
  allDevices?: boolean;
  registers?: boolean;
  target?: string;
}

const benchJson = (bench?: Bench, peaks?: Peaks) => ({
  ...bench,
  steps: (bench?.steps ?? []).map((step) => ({
    ...step,
    bytesPerSecond: perSecond(step.bytes, step.medianNs),
    flopsPerSecond: perSecond(step.flops, step.medianNs),
    roofline: peaks && placeUnder(peaks, step, step.medianNs),
  })),
  peaks,
});

async function benchOnce(job: Job, { cold, roofline, remeasure }: BenchOptions): Promise<Answer> {
  const workbench = openWorkbench();
  const benched = await workbench.bench({ job, coldCache: cold });
  const measured =
    benched.bench && (roofline || remeasure)
      ? await workbench.peaks({ job, measure: remeasure ? 'again' : undefined })
      : undefined;
  const peaks = measured?.status === 'ok' ? measured.peaks : undefined;
  const report = underPeaks(benched, peaks);
  const { bench, form, run } = report;
  return {
    outcome: report.status === 'ok' ? (measured ?? report) : report,
    json: { ...reportJson(report), ...benchJson(bench, peaks) },
    text: () =>
      paragraphs(
        buildText(report),
        form && launchText(form),
        bench && benchText(bench),
        bench && peaks && rooflineText(peaks, bench),
        run && remarksText(run),
        checkAdvice(report),
      ),
  };
}

async function sweep(job: Job, text: string, coldCache?: boolean): Promise<Answer> {
  const [name, list] = namedValue(text, '--sweep NAME=64..4096');
  const values = (await import('../core/measure/sweep')).parseSweepValues(list);
  using progress = await startProgress();
  const workbench = openWorkbench((event) => {
    if (event.kind === 'sweepPoint')
      progress.show((values.indexOf(event.point.value) + 1) / values.length, `${name} = ${event.point.value}`);
  });
  const swept = await workbench.sweep({ job, name, values, coldCache });
  const points = swept.points.map(({ bench, ...point }) => ({ ...point, ...benchJson(bench) }));
  return { outcome: swept, json: { sweep: { name, points } }, text: () => sweepText(name, swept.points) };
}

async function compareDevices(job: Job): Promise<Answer> {
  using progress = await startProgress();
  let done = 0;
  const workbench = openWorkbench((event) => {
    if (event.kind === 'deviceResult') progress.show(++done / event.total, `${done} of ${event.total} devices`);
  });
  const compared = await workbench.compareDevices({ job });
  return { outcome: compared, json: { devices: compared.devices }, text: () => devicesText(compared.devices) };
}

export function addBench(program: Command): void {
  const command = jobCommand(program, 'bench', 'time repeated runs')
    .option('--cold', "empty the device's caches before each run")
    .option('--roofline', "place each step under the device's peaks, which are measured once")
    .option('--remeasure', 'the same, with the peaks measured again')
    .addOption(
      new Option(
        '--sweep <name=values>',
        'bench each value: n=1,2,5 or n=64..4096 (doubling) or n=100..500:100',
      ).conflicts(['roofline', 'remeasure']),
    )
    .addOption(
      new Option('--all-devices', 'time it on every device, and compare their outputs').conflicts([
        'sweep',
        'roofline',
        'remeasure',
        'cold',
      ]),
    )
    .addOption(
      new Option('--registers', 'bench every NVIDIA register cap that changes occupancy').conflicts([
        'sweep',
        'allDevices',
        'roofline',
        'remeasure',
      ]),
    )
    .addOption(
      new Option('--target <sm_XX>', 'with --registers: build each cap without a GPU, and time nothing').conflicts(
        'cold',
      ),
    );
  answerWith(command, (options: BenchOptions, file = '') => {
    const job = jobOf(file, options);
    const arch = targetOf(options);
    if (options.registers) return sweepRegisters(job, arch, options.cold);
    if (arch) throw new Refusal('An offline target runs nothing. Add --registers, or use clpad build --target.');
    if (options.allDevices) return compareDevices(job);
    return options.sweep === undefined ? benchOnce(job, options) : sweep(job, options.sweep, options.cold);
  });
}
