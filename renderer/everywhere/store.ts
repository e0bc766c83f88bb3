import type { Report } from '../../core/run/report';
import { defineTask, runTask, showPanel, workbench } from '../api';

export const buildingEverywhere = defineTask<{ reports: Report[] }>('Building on all devices', {
  dependsOn: ['file', 'bundle'],
});

export async function buildEverywhere(): Promise<void> {
  showPanel('everywhere');
  await runTask(buildingEverywhere, {
    async call(job) {
      const reports = await workbench.buildEverywhere(job);
      return { reports, bundleId: reports.find(({ bundleId }) => bundleId)?.bundleId };
    },
    resultOf: ({ reports }) => ({ reports }),
  });
}
