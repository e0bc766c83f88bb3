import { FileOutput } from 'lucide-react';
import type { HostKind } from '../../core/contract/export';
import { fileName } from '../../core/pad/names';
import {
  announceFailure,
  announceSaved,
  chooseSavePath,
  type Command,
  defineTask,
  type Feature,
  runTask,
  useSession,
  workbench,
} from '../api';

const exporting = defineTask('Exporting');

const titles: Record<HostKind, string> = { c: 'a C Program', pyopencl: 'a PyOpenCL Script' };

async function exportHost(host: HostKind): Promise<void> {
  const [stem] = fileName(useSession.getState().file ?? '').split('.');
  const path = await chooseSavePath({
    title: `Name a Folder for ${titles[host]}`,
    suggestedName: `${stem}-${host}`,
    folder: true,
  });
  if (!path) return;
  const result = await runTask(exporting, {
    call: (job) => workbench.exportHost({ job, host, path }),
    reportOf: (report) => (report.status === 'build-failed' ? report : undefined),
  });
  if (result?.exported) announceSaved(result.exported.main, `To run it there: ${result.exported.command}`);
  else if (result && result.status !== 'ok') announceFailure(result);
}

const command = (host: HostKind, shortcut: string): Command => ({
  id: `file.export.${host}`,
  title: `Export as ${titles[host]}…`,
  menu: 'File',
  group: '3',
  shortcut,
  icon: FileOutput,
  enabled: ({ file, device }) => file !== undefined && device !== undefined,
  run: () => exportHost(host),
});

export default { commands: [command('c', 'Mod+Alt+E'), command('pyopencl', 'Mod+Alt+Y')] } satisfies Feature;
