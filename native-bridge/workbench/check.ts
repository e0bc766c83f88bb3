import { stopped } from '../../core/cancellation';
import type { CheckReport } from '../../core/check/result';
import type { BundledJob } from '../../core/contract/job';
import type { Workbench } from '../../core/contract/workbench';
import type { Failure } from '../../core/outcome';
import type { Note } from '../../core/run/report';
import { findDrivers } from './supervisor/drivers';
import type { CheckTask } from '../common/protocol/check';
import type { WorkbenchHost } from './host';

const noEmulator: Failure = {
  status: 'unavailable',
  message:
    'Check runs on the Oclgrind emulator, which is not installed. Install it (Debian and Ubuntu: sudo apt install oclgrind; ' +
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

function check(host: WorkbenchHost, job: BundledJob, full: boolean): Promise<CheckReport> {
  return host.takeTurn(job, async (device, turn) => {
    const startedMs = Date.now();
    const attempt = async (way: Pick<CheckTask, 'tracksValues' | 'optimises'>) => {
      const worker = host.pool.use(device.driver);
      turn.kill = (reason) => worker.kill(reason);
      const { isSpent, gaveUp, ...report } = await host.perform(worker, device, job, (api, task) =>
        api.check({ ...task, ...way, full, startedMs }),
      );
      if (isSpent) worker.kill(stopped);
      return { report: report as CheckReport, gaveUp };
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
  });
}

export const createCheckCalls = (host: WorkbenchHost): Pick<Workbench, 'check'> => ({
  async check({ job, full = false }) {
    if (!findDrivers().some(({ isEmulator }) => isEmulator)) return noEmulator;
    return check(host, { ...job, device: 'Oclgrind', continueRun: false }, full);
  },
});
