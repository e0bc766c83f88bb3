import { basename, dirname, join, sep } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import type { AppApi } from '../core/contract/app';
import type { FileAccess } from './access';

/** The native dialogs. A path chosen in one is the user's leave to reach it. */
export function createDialogs(
  window: BrowserWindow,
  access: FileAccess,
  dataDir: string,
): Pick<AppApi, 'ask' | 'chooseOpenPaths' | 'chooseSavePath'> {
  // Examples and untitled files live among the app's own data, where nobody wants to save.
  const folderNear = (file?: string) =>
    file && !file.startsWith(dataDir + sep) ? dirname(file) : app.getPath('documents');

  return {
    async ask({ message, detail, buttons }) {
      const options = { message, detail, buttons, cancelId: buttons.length - 1, noLink: true };
      return (await dialog.showMessageBox(window, { type: 'warning', ...options })).response;
    },

    async chooseOpenPaths({ title, filters, folder, several, near }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        filters,
        defaultPath: folderNear(near),
        properties: [folder ? 'openDirectory' : 'openFile', ...(several ? (['multiSelections'] as const) : [])],
      });
      access.grantOpen(filePaths);
      return filePaths;
    },

    async chooseSavePath({ title, suggestedName, filters, folder, near }) {
      const { filePath } = await dialog.showSaveDialog(window, {
        title,
        filters,
        defaultPath: join(folderNear(near), basename(suggestedName)),
        nameFieldLabel: folder ? 'Folder:' : undefined,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (filePath) access.grantSave(filePath);
      return filePath || undefined;
    },
  };
}
