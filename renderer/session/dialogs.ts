import type { FileFilters } from '../../core/contract/app';
import { fileName } from '../../core/pad/names';
import { host } from '../host/bridge';
import { announceFailure, toast } from '../ui/toasts';
import { useSession } from './store';

interface DialogOptions {
  title?: string;
  filters?: FileFilters;
  folder?: boolean;
}

/** Gives nothing if a file that was opened from outside became the program meanwhile: the choice was not for that one. */
async function chooseForProgram<Choice>(choose: (near?: string) => Promise<Choice>): Promise<Choice | undefined> {
  const { file } = useSession.getState();
  const choice = await choose(file);
  if (file === useSession.getState().file) return choice;
  toast({ tone: 'warning', message: 'Nothing was done, because another program was opened meanwhile.' });
  return undefined;
}

/** Only a path from here may be a call's `path`. */
export const chooseSavePath = (options: DialogOptions & { suggestedName: string }) =>
  chooseForProgram((near) => host.chooseSavePath({ ...options, near }));

export const chooseOpenPath = async (options: DialogOptions = {}) =>
  (await chooseForProgram((near) => host.chooseOpenPaths({ ...options, near })))?.[0];

export function announceSaved(path: string, note?: string): void {
  const actions = [{ title: 'Reveal', run: () => host.revealInFolder(path) }];
  toast({ tone: 'success', message: `Saved ${fileName(path)}`, detail: note ? `${path}\n${note}` : path, actions });
}

/** Writes the file, and tells the user how that went. */
export async function saveText(path: string, text: string): Promise<boolean> {
  const outcome = await host.saveText({ path, text });
  if (outcome.status === 'ok') announceSaved(path);
  else announceFailure(outcome);
  return outcome.status === 'ok';
}

export async function copyText(text: string): Promise<void> {
  await host.copyText(text);
  toast({ tone: 'success', message: 'Copied to the clipboard' });
}
