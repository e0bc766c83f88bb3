import { type BrowserWindow, dialog } from 'electron';

/** A page that dies again within this time may go on dying, so the user decides. */
const recentMs = 60_000;

/** Reloads a page that has died, and says so when that did not help. */
export function recoverFromPageDeath(window: BrowserWindow): void {
  let diedAtMs = -Infinity;

  async function wantsReload(reason: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: "CLPad's window stopped working again.",
      detail: `Its process ended (${reason}). Unsaved text comes back from the backup when you reload, or start CLPad again.`,
      buttons: ['Reload', 'Quit'],
      defaultId: 0,
      cancelId: 1,
      noLink: true,
    });
    return response === 0;
  }

  async function recover(reason: string): Promise<void> {
    const isAgain = performance.now() - diedAtMs < recentMs;
    const reloads = !isAgain || (await wantsReload(reason));
    diedAtMs = performance.now();
    if (window.isDestroyed()) return;
    if (reloads) window.reload();
    else window.close();
  }

  window.webContents.on('render-process-gone', (_, { reason }) => {
    // Chromium aborts when a navigation starts inside this event.
    if (reason !== 'clean-exit') setTimeout(() => window.isDestroyed() || void recover(reason));
  });
}
