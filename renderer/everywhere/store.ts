import { create } from 'zustand';
import type { Report } from '../../core/run/report';
import { runActivity, showPanel, workbench } from '../api';
import { changeCount } from '../session/activity';

export const useEverywhere = create<{ built?: { file: string; reports: Report[]; changes: number } }>(() => ({}));

export const activityLabel = 'Building on all devices';

export async function buildEverywhere(): Promise<void> {
  showPanel('everywhere');
  const changes = changeCount();
  await runActivity(activityLabel, async (job) => {
    const reports = await workbench.buildEverywhere(job);
    useEverywhere.setState({ built: { file: job.file, reports, changes } });
  });
}
