import { create } from 'zustand';
import { binaryExtensions, extensionOf, fileName, sourceExtensions } from '../../core/pad/names';
import { resolvePath } from '../../core/paths';
import { host, startup } from '../host/bridge';
import { toast } from '../ui/toasts';
import { documentOf, loadDocument, replaceText, useDocuments } from './documents';
import { revealPosition } from './reveal';

const dataOnlyExtensions = ['npy', 'csv', 'png'];

export const useRecent = create(() => ({ files: startup.recent }));

export async function noteRecent(file: string): Promise<void> {
  const outcome = await host.noteRecent({ file });
  if (outcome.status === 'ok') useRecent.setState({ files: outcome.recent });
}

export async function openFiles(files: readonly string[]): Promise<void> {
  for (const file of files) {
    if (dataOnlyExtensions.includes(extensionOf(file))) {
      toast({
        message: `${fileName(file)} is data, not a kernel.`,
        detail: 'To load it, open a buffer in Launch and set "Starts as" to a file.',
      });
      continue;
    }
    await revealPosition({ file });
    const shown = documentOf(file)?.path;
    if (shown) void noteRecent(file);
    if (shown && fileName(shown) !== fileName(file))
      toast({ message: `${fileName(file)} is the same file as ${fileName(shown)}, which is already open.` });
  }
}

export async function chooseAndOpen(): Promise<void> {
  const filters = [
    { name: 'Kernels, pads and binaries', extensions: [...sourceExtensions, 'h', 'json', ...binaryExtensions] },
    { name: 'All files', extensions: ['*'] },
  ];
  await openFiles(await host.chooseOpenPaths({ filters, several: true, near: useDocuments.getState().active }));
}

export async function newFile(text = ''): Promise<void> {
  const pathFor = (number: number) => resolvePath(startup.untitledFolder, `Untitled-${number}.cl`);
  let number = 1;
  while (documentOf(pathFor(number))) number++;
  const { model } = (await loadDocument(pathFor(number), '')) ?? {};
  if (model) replaceText(model, text, 'form');
  await revealPosition({ file: pathFor(number) });
}
