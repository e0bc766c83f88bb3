import { dirname, join } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import * as z from 'zod/mini';
import { Mutex } from '../core/mutex';
import { fileName } from '../core/pad/names';
import { realPath } from '../native-bridge/common/files/real-path';
import type { Consent } from '../native-bridge/project/bundle/bundler';
import type { FileAccess } from './access';
import { KeptFile } from './kept-file';

const mostListed = 8;

/** Asks before a program reaches beyond the folders that the user opened. The page has no say in the answer. */
export function createConsent(access: FileAccess, dataDir: string, window: BrowserWindow): Consent {
  const allowed = new KeptFile(join(dataDir, 'allowed-folders.json'), z.array(z.string()));
  allowed.value?.forEach((folder) => access.allowFolder(folder));
  const refused = new Set<string>();
  const questions = new Mutex();

  async function ask(program: string, files: string[], asksAgain: boolean): Promise<boolean> {
    // An earlier question may have settled it.
    if (files.some((file) => access.mayRead(file))) return true;
    const asked = files.map(realPath).filter((file) => asksAgain || !refused.has(dirname(file)));
    if (asked.length === 0) return false;
    const folders = [...new Set(asked.map((file) => dirname(file)))].slice(0, mostListed);
    const listed = folders.map((folder) => asked.find((file) => dirname(file) === folder));
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `${fileName(program)} uses files outside the folders that you opened.`,
      detail: `${listed.join('\n')}\n\nIf you allow it, CLPad may read and edit files in ${folders.length > 1 ? 'these folders' : 'that folder'} from now on.`,
      buttons: ['Allow', "Don't Allow"],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    if (response !== 0) {
      folders.forEach((folder) => refused.add(folder));
      return false;
    }
    folders.forEach((folder) => access.allowFolder(folder));
    await allowed.keep([...new Set([...(allowed.value ?? []), ...folders])]);
    // A hidden file is not covered by its folder.
    access.grantOpen(asked.filter((file) => folders.includes(dirname(file))));
    return true;
  }

  return {
    mayRead: (path) => access.mayRead(path),
    ask: (...question) => questions.run(() => ask(...question)),
    noteReferred: (files) => access.grantReferred(files),
  };
}
