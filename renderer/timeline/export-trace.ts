import { chromeTrace } from '../../core/data/trace';
import { chooseSavePath, saveText, useSession } from '../api';

export async function exportTrace(): Promise<void> {
  const { lastRun } = useSession.getState();
  if (!lastRun) return;
  const filters = [{ name: 'Chrome trace', extensions: ['json'] }];
  const path = await chooseSavePath({ title: 'Export a trace for Perfetto', suggestedName: 'trace.json', filters });
  if (path) await saveText(path, chromeTrace(lastRun.run.events, lastRun.report.device?.name ?? 'OpenCL device'));
}
