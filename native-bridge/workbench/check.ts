import { stopped } from '../../core/cancellation';
import { afterFallback, withUnsetValues } from '../../core/check/combine';
import type { CheckReport } from '../../core/check/result';
import type { BundledJob } from '../../core/contract/job';
import type { Workbench } from '../../core/contract/workbench';
import type { Failure } from '../../core/outcome';
import type { Note } from '../../core/run/report';
import type { CheckEnding, CheckTask } from '../common/protocol/check';
import type { AddressedDevice } from './devices';
import { timeoutOf, type WorkbenchHost } from './host';
import type { DriverWorker } from './supervisor/driver-worker';
import { findDrivers } from './supervisor/drivers';
import type { Turn } from './supervisor/lane';

const noEmulator: Failure = {
  status: 'unavailable',
  message:
    'The Oclgrind emulator is not installed. Install it (Debian and Ubuntu: sudo apt install oclgrind; ' +
    'elsewhere, from github.com/jrprice/Oclgrind), so that "oclgrind" is on the PATH.',
};

const untracked: Note = {
  kind: 'not-checked',
  message: 'Uninitialised values were not looked for: the emulator fails on this kernel when it tracks them.',
};

const optimised: Note = {
  kind: 'not-checked',
  message:
    'One group does so much work that optimised code was checked, and uninitialised values were not looked for. Check a smaller size too.',
};

/** The emulator limits its own sample. This is for a build or data that take it unusually long. */
const longestSampleSeconds = 12;

/** One check, on a device and the emulator at once, or on the emulator alone. */
class Check {
  private readonly startedMs = Date.now();
  private readonly workers = new Set<DriverWorker>();

  constructor(
    private readonly host: WorkbenchHost,
    private readonly job: BundledJob,
    private readonly full: boolean,
    private readonly turn: Turn,
  ) {
    turn.kill = (reason) => this.workers.forEach((worker) => worker.kill(reason));
  }

  async onDevice(device: AddressedDevice): Promise<CheckReport> {
    const { host, job, turn } = this;
    const worker = this.use(device);
    turn.signal.addEventListener('abort', () => void worker.ask((api) => api.cancel()));
    let sample: Promise<CheckReport> | undefined;
    const sampling = new AbortController();
    const { mayUseUnset: _, ...report } = await host.perform(
      worker,
      device,
      job,
      (api, task) => api.checkOnDevice(task),
      (_, reached) => {
        if (reached.mayUseUnset) sample ??= this.sampleValues(AbortSignal.any([sampling.signal, turn.signal]));
      },
    );
    const answer = report as CheckReport;
    this.workers.delete(worker);
    if (answer.check && sample) {
      host.emit({
        kind: 'checked',
        tag: job.tag,
        report: { ...answer, check: { ...answer.check, awaitsEmulator: true } },
      });
      return withUnsetValues(answer, await sample);
    }
    sampling.abort();
    await sample;
    const mayFallBack =
      ['incomplete', 'crashed', 'launch-failed'].includes(answer.status) && answer.form && !answer.launchProblem;
    if (answer.status === 'ok' || !mayFallBack || turn.signal.aborted) return answer;
    return afterFallback(answer, await this.withEmulator((emulator) => this.onEmulator(emulator)));
  }

  async onEmulator(device: AddressedDevice): Promise<CheckReport> {
    const { host, job, turn } = this;
    const attempt = async (way: Pick<CheckTask, 'tracksValues' | 'optimises'>) => {
      const worker = this.use(device);
      const task = { ...way, onlyValues: false, full: this.full, startedMs: this.startedMs };
      return this.settle(
        worker,
        await host.perform(worker, device, job, (api, own) => api.checkOnEmulator({ ...own, ...task })),
      );
    };
    const notes: Note[] = [];
    let last = await attempt({ tracksValues: true, optimises: false });
    // The tracker of values crashes on some kernels and gives up on others, which run well without it.
    const isBroken = last.report.status === 'crashed' || last.report.status === 'unavailable';
    if (isBroken && last.report.build && !turn.signal.aborted) {
      notes.push(untracked);
      last = await attempt({ tracksValues: false, optimises: false });
    }
    if (last.gaveUp && !turn.signal.aborted) {
      last = await attempt({ tracksValues: false, optimises: true });
      if (last.report.status !== 'timeout') notes.push(optimised);
    }
    last.report.run?.notes.push(...notes);
    return last.report;
  }

  /** Not through the host, which would take the emulator's buffers for those of the last run. */
  private sampleValues(signal: AbortSignal): Promise<CheckReport> {
    return this.withEmulator(async (emulator) => {
      if (signal.aborted) return stopped;
      const { job, full, startedMs } = this;
      const worker = this.use(emulator);
      const kill = () => worker.kill(stopped);
      signal.addEventListener('abort', kill);
      const task = {
        job,
        device: emulator.device,
        tracksValues: true,
        optimises: false,
        onlyValues: true,
        full,
        startedMs,
      };
      const timeoutSeconds = Math.min(timeoutOf(job), full ? Infinity : longestSampleSeconds);
      const ending = await worker.perform((api) => api.checkOnEmulator(task), { timeoutSeconds });
      signal.removeEventListener('abort', kill);
      return this.settle(worker, ending).report;
    });
  }

  private async withEmulator(work: (emulator: AddressedDevice) => Promise<CheckReport>): Promise<CheckReport> {
    return findDrivers().some(({ isEmulator }) => isEmulator)
      ? this.host.withDevice({ device: 'Oclgrind' }, work)
      : noEmulator;
  }

  private use({ driver }: AddressedDevice): DriverWorker {
    const worker = this.host.pool.use(driver);
    this.workers.add(worker);
    return worker;
  }

  private settle(worker: DriverWorker, { isSpent, gaveUp, ...report }: CheckEnding) {
    if (isSpent) worker.kill(stopped);
    return { report: report as CheckReport, gaveUp };
  }
}

export const createCheckCalls = (host: WorkbenchHost): Pick<Workbench, 'check'> => ({
  check: ({ job, full = false }) =>
    host.takeTurn(job, (device, turn) => {
      const check = new Check(host, { ...job, continueRun: false }, full, turn);
      return device.type === 'Emulator' ? check.onEmulator(device) : check.onDevice(device);
    }),
});
