import { openFiles } from '../editor/open';
import { host } from '../host/bridge';
import { announceFailure } from '../ui/toasts';

export async function openExample(id: string): Promise<void> {
  const copy = await host.copyExample(id);
  if (copy.status === 'ok') await openFiles([copy.file]);
  else announceFailure(copy);
}
