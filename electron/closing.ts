import { type BrowserWindow, dialog } from 'electron';
import type { AppApi, Workspace } from '../core/contract/app';
import type { Outcome } from '../core/outcome';
import { fileName } from '../core/pad/names';

/** A page that takes longer is hung or dead, and the last workspace that it sent has to do. */
const pageAnswerMs = 2000;

/** Holds a close back until the page's last keystroke is in the backup, and asks when unsaved text would be lost. */
export function guardClosing(
  window: BrowserWindow,
  write: (workspace: Workspace) => Promise<Outcome>,
  tellPage: () => void,
): Pick<AppApi, 'keepWorkspace' | 'keepLastWorkspace'> {
  let latest: Workspace | undefined;
  let onLast: (() => void) | undefined;
  let isDeciding = false;

  async function mayClose(): Promise<boolean> {
    if (latest && !window.webContents.isCrashed()) {
      await new Promise<void>((resolve) => {
        onLast = resolve;
        setTimeout(resolve, pageAnswerMs);
        tellPage();
      });
    }
    const unsaved = latest?.drafts.map(({ path }) => fileName(path)) ?? [];
    if (!latest || unsaved.length === 0) return true;
    const outcome = await write(latest);
    if (outcome.status === 'ok') return true;
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: `The unsaved changes to ${new Intl.ListFormat('en-GB').format(unsaved)} could not be backed up.`,
      detail: `${outcome.message}\n\nThey are lost if you quit now. Cancel, and save them.`,
      buttons: ['Quit Anyway', 'Cancel'],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    return response === 0;
  }

  window.on('close', (event) => {
    event.preventDefault();
    if (isDeciding) return;
    isDeciding = true;
    void mayClose()
      .then((may) => may && !window.isDestroyed() && window.destroy())
      .finally(() => (isDeciding = false));
  });

  return {
    keepWorkspace: (workspace) => write((latest = workspace)),
    keepLastWorkspace(workspace) {
      onLast?.();
      return write((latest = workspace));
    },
  };
}
