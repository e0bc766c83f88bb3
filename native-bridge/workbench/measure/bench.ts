import type { BundledJob, Overrides } from '../../../core/contract/job';
import { needsCounting, withCountedWork } from '../../../core/measure/counted-work';
import { rateLimitsOf, underPeaks, withinLimits } from '../../../core/measure/rate-limits';
import type { Bench, BenchReport, SweepPoint } from '../../../core/measure/report';
import { hasEnough, sampling } from '../../../core/measure/sampling';
import { distributionOf, sum, timingOf } from '../../../core/measure/statistics';
import { attempt } from '../../../core/outcome';
import { verdictOf } from '../../../core/run/remarks';
import { own } from '../../../core/text';
import type { WorkbenchHost } from '../host';
import type { Remarks, TrialFacts } from '../../common/protocol/measure';
import { keptPeaks } from './peaks';
import { type MeasureContext, checkNotStopped, dropTrials, measuring, Trial } from './trial';

interface BenchOptions {
  coldCache?: boolean;
  watchOutputs?: boolean;
}

/** Warms up, then takes as many samples as the noise needs. */
export async function benchTrial(
  trial: Trial,
  facts: TrialFacts,
  { coldCache = false, watchOutputs }: BenchOptions = {},
) {
  const sample = (count: number, forMs: number) => trial.sample({ count, forMs, coldCache, watchOutputs });
  const [first = []] = (await sample(1, 0)).runsNs;
  if (sum(first) < sampling.warmUpMs * 1e6) await sample(sampling.most, sampling.warmUpMs);

  const runsNs: number[][] = [];
  let remarks: Remarks | undefined;
  for (const startMs = performance.now(); !hasEnough(runsNs.map(sum), performance.now() - startMs);) {
    const batch = await sample(sampling.most - runsNs.length, sampling.batchMs);
    runsNs.push(...batch.runsNs);
    remarks = batch.remarks;
  }
  const steps = facts.steps.map((step, index) => {
    const samplesNs = runsNs.map((run) => run[index] ?? 0);
    return { ...step, ...timingOf(samplesNs), distribution: distributionOf(samplesNs) };
  });
  const bench: Bench = { coldCache, steps, total: timingOf(runsNs.map(sum)), clockNote: facts.clockNote };
  return { bench: withinLimits(bench, rateLimitsOf(trial.context.device.info)), remarks };
}

/** Where the device cannot count the work, the estimates stay. */
async function countedBench(host: WorkbenchHost, { worker, device }: MeasureContext, job: BundledJob, bench: Bench) {
  if (device.type === 'Emulator' || !bench.steps.some(needsCounting)) return bench;
  const { work } = await host.perform(worker, device, job, (api, task) => api.countWork(task));
  const steps = bench.steps.map((step, index) => withCountedWork(step, work?.[index]));
  return withinLimits({ ...bench, steps }, rateLimitsOf(device.info));
}

async function benchJob(
  host: WorkbenchHost,
  context: MeasureContext,
  job: BundledJob,
  coldCache?: boolean,
): Promise<BenchReport> {
  const { worker, device } = context;
  const trial = new Trial(context, job);
  const { facts, ...reached } = await host.perform(worker, device, job, (api, task) =>
    api.holdTrial({ ...task, id: trial.id, asRun: true }),
  );
  if (!facts) return reached;
  const timed = await attempt(() => benchTrial(trial, facts, { coldCache, watchOutputs: true }));
  if (timed.status !== 'ok') return { ...reached, ...timed };

  // An ordinary run comes last: it checks the result, finds any sample's overrun, and leaves buffers to look at.
  void dropTrials(worker);
  const { remarks } = timed;
  const bench = await countedBench(host, context, job, timed.bench);
  checkNotStopped(context.signal);
  // Counting may have cost the worker its life.
  const { run, ...last } = await host.perform(host.pool.use(device.driver), device, job, (api, task) => api.run(task));
  if (!run) return last;
  run.findings.push(...(remarks?.findings ?? []));
  run.notes.push(...(remarks?.notes ?? []));
  return underPeaks({ ...last, ...verdictOf(run), build: reached.build, run, bench }, await keptPeaks(host, device));
}

export const bench = (host: WorkbenchHost, job: BundledJob, coldCache?: boolean): Promise<BenchReport> =>
  measuring(host, job, (context) => benchJob(host, context, job, coldCache));

interface VariationOptions {
  coldCache?: boolean;
  /** Hears of each variation as it ends, with its place in the list. */
  onPoint(this: void, report: BenchReport, index: number): void;
}

/**
 * Benches a job once for each variation, which adds to the job's own overrides. One that fails does not end the rest.
 * Call it inside `measuring`, which turns a Stop into the result.
 */
export async function benchVariations(
  host: WorkbenchHost,
  context: MeasureContext,
  job: BundledJob,
  variations: readonly Overrides[],
  { coldCache, onPoint }: VariationOptions,
): Promise<void> {
  const { set, defines } = job.overrides ?? {};
  for (const [index, variation] of variations.entries()) {
    const overrides = {
      ...job.overrides,
      ...variation,
      set: { ...set, ...variation.set },
      defines: { ...defines, ...variation.defines },
    };
    // The variation before may have crashed the worker.
    const worker = host.pool.use(context.device.driver);
    const report = await benchJob(host, { ...context, worker }, { ...job, overrides }, coldCache);
    checkNotStopped(context.signal);
    onPoint(report, index);
  }
}

export async function sweep(host: WorkbenchHost, job: BundledJob, name: string, values: number[], coldCache?: boolean) {
  const points: SweepPoint[] = [];
  const onPoint = (report: BenchReport, index: number) => {
    const outcome =
      report.status === 'ok' ? { status: report.status } : { status: report.status, message: report.message };
    const point = { value: values[index] ?? NaN, ...outcome, bench: report.bench };
    points.push(point);
    host.emit({ kind: 'sweepPoint', tag: job.tag, point });
  };
  const ending = await measuring(host, job, async (context) => {
    const { worker, device } = context;
    const { survey, ...reached } = await host.perform(worker, device, job, (api, task) => api.surveyPad(task));
    if (!survey) return reached;
    const { vars, defines } = survey.source;
    const kind = !vars.has(name) && own(defines, name) !== undefined ? 'defines' : 'set';
    const variations = values.map((value) => ({ [kind]: { [name]: String(value) } }));
    await benchVariations(host, context, job, variations, { coldCache, onPoint });
    const failed = points.find((point) => point.status !== 'ok');
    return failed
      ? { status: failed.status, message: `With ${name} = ${failed.value}: ${failed.message}` }
      : { status: 'ok' as const };
  });
  return { ...ending, points };
}
