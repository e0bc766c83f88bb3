import type { AssemblyFormat } from '../../core/contract/nvidia';
import { fileName } from '../../core/pad/names';
import { announceFailure, announceSaved, chooseSavePath, currentJob, useSession, workbench } from '../api';
import { isOffline, offlineArchOf, useAssembly, useAssemblySettings } from './store';

export const formatNames: Record<AssemblyFormat, string> = { ptx: 'PTX', sass: 'SASS Listing', cubin: 'Cubin' };

export async function saveAssembly(format: AssemblyFormat, lineInfo: boolean): Promise<void> {
  const session = useSession.getState();
  const settings = useAssemblySettings.getState();
  const arch = isOffline(session, settings)
    ? offlineArchOf(settings.offlineArch, useAssembly.getState().tools)
    : undefined;
  const path = await chooseSavePath({
    title: `Save ${formatNames[format]}`,
    suggestedName: `${fileName(session.file ?? '').replace(/(\.clpad)?\.\w+$/, '')}.${format}`,
    filters: [{ name: formatNames[format], extensions: [format] }],
  });
  const job = currentJob();
  if (!path || !job) return;
  const report = await workbench.saveAssembly({ job, arch, format, lineInfo, path });
  if (report.status === 'ok') announceSaved(path, arch && `Built offline for ${arch}.`);
  else announceFailure(report);
}
