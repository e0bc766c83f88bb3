import { setTimeout as sleep } from 'node:timers/promises';
import type { BundledJob } from '../../core/contract/job';
import type { Workbench } from '../../core/contract/workbench';
import { traitsOf } from '../../core/device/traits';
import { parsePtx } from '../../core/nvidia/ptx';
import { withCompilerChanges } from '../../core/profile/compiled';
import type { ProfileReport } from '../../core/profile/result';
import type { WorkbenchHost } from './host';

/** A window's profile waits no longer than this for a spare worker that is still starting. */
const patienceMs = 300;

/** With line information, and only where the device is NVIDIA's. */
async function ptxOf(host: WorkbenchHost, job: BundledJob): Promise<string | undefined> {
  const linked = await host.withDevice(job, async ({ info }) =>
    traitsOf(info).nvidiaArch ? host.linePtx(job) : undefined,
  );
  return linked?.status === 'ok' ? linked.ptx : undefined;
}

export const createProfileCalls = (host: WorkbenchHost): Pick<Workbench, 'profile' | 'readyProfile'> => ({
  readyProfile: ({ job }) => host.inLane(job, (api, task) => api.readyProfile(task)),
  async profile({ job, aside = false, ...request }) {
    const early = host.isLongLived && !aside ? ptxOf(host, job) : undefined;
    const report = (await host[aside ? 'aside' : 'inLane']({ ...job, continueRun: false }, (api, task) =>
      api.profile({ ...task, ...request, thenRuns: !aside }),
    )) as ProfileReport;
    const { profile } = report;
    if (!profile || aside) return report;
    const ptx = await (early ? Promise.race([early, sleep(patienceMs, undefined, { ref: false })]) : ptxOf(host, job));
    if (!ptx) return report;
    const listing = parsePtx(ptx);
    return {
      ...report,
      profile: { ...profile, steps: profile.steps.map((step) => withCompilerChanges(step, listing)) },
    };
  },
});
