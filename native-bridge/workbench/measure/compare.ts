import { stopped } from '../../../core/cancellation';
import type { BundledJob } from '../../../core/contract/job';
import { type JobComparison, outputsAgree, sizeDifferences } from '../../../core/history/sizes';
import { seededRandom } from '../../../core/measure/random';
import type { DeviceResult } from '../../../core/measure/report';
import { timeInTurn } from '../../../core/measure/sampling';
import { timingOf } from '../../../core/measure/statistics';
import { fewestRounds, verdictOf } from '../../../core/measure/verdict';
import { attempt, failureOf, type Outcome, Refusal } from '../../../core/outcome';
import type { LaunchForm } from '../../../core/plan/form';
import { scratchFolder } from '../../common/process/scratch';
import { summaryOf } from '../devices';
import { timeoutOf, type WorkbenchHost } from '../host';
import type { Checked, Reference } from '../../common/protocol/measure';
import { benchTrial } from './bench';
import { checkNotStopped, dropTrials, measuring, okOf, Trial } from './trial';

const comparingMs = 600;
const usualRounds = 30;
const mostRounds = 400;
const slowComparingMs = 5000;

/** The emulator is thousands of times slower, and would otherwise use up the whole time limit on most pads. */
const emulatorSeconds = 10;

/** Timing a program that writes out of bounds says nothing, and its outputs were not kept. */
function sound<T extends Checked>(checked: T): T {
  if (checked.verdict.status === 'findings') okOf(checked.verdict);
  return checked;
}

/** A failure says which of the two it belongs to. */
async function blaming<T>(which: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const failure = failureOf(error);
    throw failure.status === 'cancelled'
      ? error
      : Refusal.of({ ...failure, message: `The ${which} of the two: ${failure.message}` });
  }
}

async function formOf(host: WorkbenchHost, job: BundledJob): Promise<LaunchForm> {
  const { form } = okOf(await host.aside(job, (api, task) => api.build(task)));
  if (!form) throw new Error('A job that ran has no form.');
  return form;
}

export function compareJobs(host: WorkbenchHost, jobs: [BundledJob, BundledJob]): Promise<Outcome<JobComparison>> {
  return measuring(host, jobs[0], async (context) => {
    using folder = scratchFolder();
    const [first, second] = [new Trial(context, jobs[0]), new Trial(context, jobs[1])];
    const firstFacts = await blaming('first', () => first.hold());
    const saved = await blaming('first', () => first.saveOutputs(folder.path).then(sound));
    const secondFacts = await blaming('second', () => second.hold());
    const checked = await blaming('second', () => second.check(saved.reference).then(sound));

    // The clock alone ends this. Stopping as soon as a difference shows would find differences that are not there.
    const random = seededRandom(Date.now());
    const [firstNs, secondNs]: [number[], number[]] = [[], []];
    const startMs = performance.now();
    const isDone = (rounds: number, elapsedMs: number) =>
      rounds >= mostRounds ||
      (rounds >= fewestRounds && elapsedMs >= (rounds >= usualRounds ? comparingMs : slowComparingMs));
    while (!isDone(firstNs.length, performance.now() - startMs)) {
      const [a = 0, b = 0] = await timeInTurn([first, second], (trial) => trial.totalsNs(3, 2), random);
      firstNs.push(a);
      secondNs.push(b);
    }
    const isAlike = firstFacts.bufferBytes === secondFacts.bufferBytes && outputsAgree(checked.differences);
    const sizes = isAlike
      ? []
      : sizeDifferences([await formOf(host, jobs[0]), await formOf(host, jobs[1])], checked.differences);
    return {
      status: 'ok',
      timings: [timingOf(firstNs), timingOf(secondNs)],
      verdict: sizes.length === 0 ? verdictOf(firstNs, secondNs) : undefined,
      sizeDifferences: sizes,
      differences: checked.differences,
    } satisfies Outcome<JobComparison>;
  });
}

/** The first device's failure. The emulator's slowness is no fault of the pad, so its time-out counts only alone. */
function overallOutcome(results: DeviceResult[]): Outcome {
  const counted = results.filter(({ device, status }) => device.type !== 'Emulator' || status !== 'timeout');
  const failed = (counted.length > 0 ? counted : results).find((result) => result.status !== 'ok');
  if (!failed) return { status: 'ok' };
  const { status, message, file, line, column, device } = failed;
  return { status, message: `On ${device.name}: ${message}`, file, line, column };
}

/** One device after another, since they share the processor. */
export async function compareDevices(host: WorkbenchHost, job: BundledJob) {
  const results: DeviceResult[] = [];
  const ending = await measuring(host, job, async (home) => {
    using folder = scratchFolder();
    const others = (await host.devices.all()).devices.filter(({ index }) => index !== home.device.index);
    let reference: Reference | undefined;
    for (const device of [home.device, ...others]) {
      checkNotStopped(home.signal);
      const worker = device === home.device ? home.worker : host.pool.start(device.driver);
      const isEmulator = device.type === 'Emulator';
      const timeoutSeconds = Math.min(timeoutOf(job), isEmulator ? emulatorSeconds : Infinity);
      const trial = new Trial({ ...home, worker, device }, { ...job, timeoutSeconds });
      const outcome = await attempt(async () => {
        const facts = await trial.hold();
        const saved = reference ? undefined : await trial.saveOutputs(folder.path);
        const checked = sound(saved ?? (await trial.check(reference)));
        reference ??= saved?.reference;
        return {
          ...checked.verdict,
          timing: isEmulator ? undefined : (await benchTrial(trial, facts)).bench.total,
          clockNote: isEmulator ? undefined : facts.clockNote,
          matches: Object.keys(checked.expected).length > 0 ? checked.verdict.status === 'ok' : undefined,
          differences: saved ? undefined : checked.differences,
        };
      });
      if (worker === home.worker) await dropTrials(worker);
      else worker.kill(stopped);
      checkNotStopped(home.signal);
      if (isEmulator && outcome.status === 'timeout') {
        outcome.message = `The emulator did not finish within ${timeoutSeconds} s. Compare at a smaller size.`;
      }
      const result = { device: summaryOf(device), ...outcome };
      results.push(result);
      host.emit({ kind: 'deviceResult', tag: job.tag, result, total: others.length + 1 });
    }
    return overallOutcome(results);
  });
  return { ...ending, devices: results };
}
