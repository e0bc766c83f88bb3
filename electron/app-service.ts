import { join } from 'node:path';
import { app, type BrowserWindow, clipboard, nativeTheme, shell } from 'electron';
import type { AppApi, AppEvent, Workspace } from '../core/contract/app';
import { attempt } from '../core/outcome';
import { realPath } from '../native-bridge/common/files/real-path';
import { saveFile } from '../native-bridge/common/files/save';
import type { FileAccess } from './access';
import type { AppState } from './app-state';
import { guardClosing } from './closing';
import { createDialogs } from './dialogs';
import { type Confirm, readDocument, saveDocument } from './documents';
import { copyExample, listExamples } from './examples';
import { pressMenuRole, showContextMenu, showMenu } from './menu';
import { FileWatcher } from './watcher';

const maxRecentFiles = 12;

interface Surroundings {
  window: BrowserWindow;
  access: FileAccess;
  state: AppState;
  distDir: string;
  dataDir: string;
  send: (event: AppEvent) => void;
}

const filesOf = ({ tabs, program, drafts }: Workspace) => [
  ...tabs,
  ...(program ? [program] : []),
  ...drafts.map(({ path }) => path),
];

export function createAppService({ window, access, state, distDir, dataDir, send }: Surroundings): AppApi {
  const dialogs = createDialogs(window, access, dataDir);
  const watcher = new FileWatcher((file, realPath) => send({ kind: 'fileChanged', file, realPath }));
  const runCommand = (id: string) => send({ kind: 'command', id });
  const examplesDir = join(distDir, 'examples');
  const confirm: Confirm = async (message, detail, action) =>
    (await dialogs.ask({ message, detail, buttons: [action, 'Cancel'] })) === 0;

  access.grantOpen([...(state.recent.value ?? []), ...(state.workspace.value ? filesOf(state.workspace.value) : [])]);

  async function writeWorkspace(workspace: Workspace) {
    // Whatever is kept is granted on the next launch.
    const refusal = filesOf(workspace)
      .map((file) => access.refusalOf({ file }))
      .find(Boolean);
    return refusal ?? state.workspace.keep(workspace);
  }
  const backup = guardClosing(window, writeWorkspace, () => send({ kind: 'closing' }));

  return {
    ...dialogs,
    keepSetting: async ({ key, value }) => void state.settings.keep({ ...state.settings.value, [key]: value }),
    ...backup,
    setMenu: async (entries) => showMenu(entries, runCommand),
    showContextMenu: async ({ isEditable, commands }) => showContextMenu(isEditable, commands, runCommand),
    pressMenuRole: async (role) => pressMenuRole(role, window),
    async setTheme(theme) {
      nativeTheme.themeSource = theme;
      await state.window.keep({ ...state.window.value, theme });
    },
    readDocument: ({ file }) => attempt(async () => ({ disk: await readDocument(file), realPath: realPath(file) })),
    saveDocument: (request) =>
      attempt(async () => {
        access.requireOpen(request.like ?? request.file);
        const stamp = await saveDocument(request, confirm);
        access.noteSaved(request.file);
        return { stamp };
      }),
    saveText: ({ path, text }) => attempt(() => saveFile(path, text).then(() => ({}))),
    watchFiles: async (files) => ({
      // A path that the page may not reach leads, for all that it learns, to itself.
      ...Object.fromEntries(files.map((file) => [file, file])),
      ...watcher.watchOnly(files.filter((file) => access.mayOpen(file))),
    }),
    async noteRecent({ file }) {
      const recent = [...new Set([file, ...(state.recent.value ?? [])])].slice(0, maxRecentFiles);
      app.addRecentDocument(file);
      void state.recent.keep(recent);
      return { status: 'ok', recent };
    },
    async clearRecent() {
      app.clearRecentDocuments();
      await state.recent.keep([]);
    },
    async revealInFolder(path) {
      if (access.mayOpen(path)) shell.showItemInFolder(path);
    },
    copyText: async (text) => clipboard.writeText(text),
    listExamples: () => listExamples(examplesDir),
    copyExample: (id) =>
      attempt(async () => {
        const file = await copyExample(examplesDir, id, join(dataDir, 'examples'));
        access.grantOpen([file]);
        return { file };
      }),
  };
}
