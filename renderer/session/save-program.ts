import { traitsOf } from '../../core/device/traits';
import { extensionOf, fileName } from '../../core/pad/names';
import { defineTask } from '../../core/session/task';
import { workbench } from '../host/bridge';
import { announceFailure } from '../ui/toasts';
import { runTask } from './connect';
import { announceSaved, chooseSavePath } from './dialogs';
import { useSession } from './store';

const saving = defineTask('Saving');

const kinds = {
  ptx: { name: 'PTX', extensions: ['ptx'] },
  binary: { name: 'Device binary', extensions: ['bin', 'clbin'] },
  library: { name: 'OpenCL library', extensions: ['cllib'] },
};

/** NVIDIA's binary is PTX; any other device gives its own. */
export async function saveProgram(wanted: 'binary' | 'library'): Promise<void> {
  const { file, device } = useSession.getState();
  if (!file || !device) return;
  const kind = kinds[wanted === 'binary' && traitsOf(device.info).nvidiaArch ? 'ptx' : wanted];
  const suggestedName = `${fileName(file).replace(/(\.clpad)?\.\w+$/, '')}.${kind.extensions[0]}`;
  const path = await chooseSavePath({ title: `Save ${kind.name}`, suggestedName, filters: [kind] });
  if (!path) return;
  const format = wanted === 'binary' && extensionOf(path) === 'ptx' ? 'ptx' : wanted;
  const result = await runTask(saving, {
    call: (job) => workbench.saveProgram({ job, format, path }),
    reportOf: (report) => (report.status === 'build-failed' ? report : undefined),
  });
  if (result?.saved) announceSaved(result.saved.path, result.saved.note);
  else if (result && result.status !== 'ok') announceFailure(result);
}
