import type { CheckReport } from '../../core/check/result';
import type { Api } from '../../core/contract/call';
import type { checkCalls } from '../../core/contract/check';
import type { Job } from '../../core/contract/job';
import type { Failure } from '../../core/outcome';
import type { Note } from '../../core/run/report';
import { findDrivers } from '../supervisor/drivers';
import { stopped } from '../supervisor/faults';
import type { WorkbenchHost } from '../workbench/host';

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

function check(host: WorkbenchHost, job: Job, full: boolean): Promise<CheckReport> {
  return host.takeTurn(job, async (device, turn) => {
    const attempt = async (tracksValues: boolean): Promise<CheckReport> => {
      const worker = host.pool.use(device.driver);
      turn.kill = (reason) => worker.kill(reason);
      const { isSpent, ...report } = await host.perform(worker, device, job, (api, task) =>
        api.check({ ...task, full, tracksValues }),
      );
      if (isSpent) worker.kill(stopped);
      return report as CheckReport;
    };
    const first = await attempt(true);
    if (first.status !== 'crashed' || !first.build || turn.signal.aborted) return first;
    const second = await attempt(false);
    second.run?.notes.push(untracked);
    return second;
  });
}

export const createCheckCalls = (host: WorkbenchHost): Api<typeof checkCalls> => ({
  async check({ job, full = false }) {
    if (!findDrivers().some(({ isEmulator }) => isEmulator)) return noEmulator;
    return check(host, { ...job, device: 'Oclgrind', continueRun: false }, full);
  },
});
