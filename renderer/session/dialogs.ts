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

/** Only a path from here may be a call's `path`. */
export const chooseSavePath = (options: DialogOptions & { suggestedName: string }) =>
  host.chooseSavePath({ ...options, near: useSession.getState().file });

export const chooseOpenPaths = (options: DialogOptions & { several?: boolean }) =>
  host.chooseOpenPaths({ ...options, near: useSession.getState().file });

export const chooseOpenPath = async (options: DialogOptions = {}) => (await chooseOpenPaths(options))[0];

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
