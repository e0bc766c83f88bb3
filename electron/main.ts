import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { app, type BrowserWindow, Menu } from 'electron';
import { appCalls, type AppEvent } from '../core/contract/app';
import { validated } from '../core/contract/call';
import type { OpenProjectService } from '../native-bridge/project/service';
import { FileAccess } from './access';
import { createAppService } from './app-service';
import { loadAppState, startupOf } from './app-state';
import { channels } from './channels';
import { createConsent } from './consent';
import { servePage } from './ipc';
import { showMenu } from './menu';
import { confinePages, declarePageScheme, servePageFiles } from './page-server';
import { createWindow } from './window';

/** By now all that a start needs has run. */
const startedMs = 1500;

/** Unpackaged, Electron's first argument is the app itself. */
const filesOnCommandLine = () =>
  process.argv
    .slice(1)
    .filter((argument) => !argument.startsWith('-'))
    .slice(process.defaultApp ? 1 : 0)
    .map((file) => resolve(file));

async function start(): Promise<void> {
  const distDir = resolve(__dirname, '..');
  const dataDir = app.getPath('userData');
  const untitledFolder = join(dataDir, 'untitled');
  mkdirSync(untitledFolder, { recursive: true });
  const access = new FileAccess(untitledFolder);
  const state = loadAppState(dataDir);

  let window: BrowserWindow | undefined = undefined;
  let waitingFiles: string[] | undefined = [];
  const send = (event: AppEvent) => {
    if (window && !window.isDestroyed()) window.webContents.send(channels.event, event);
  };
  const openFiles = (files: string[]) => {
    access.grantOpen(files);
    if (waitingFiles) waitingFiles.push(...files);
    else send({ kind: 'openFiles', files });
  };
  const startup = () => {
    const files = waitingFiles ?? [];
    waitingFiles = undefined;
    return startupOf(state, files, untitledFolder);
  };

  // Made on the page's first call: this process is idle while the page builds itself, and busy before that.
  let opening: Promise<OpenProjectService> | undefined;
  const openWorkbench = async (shown: BrowserWindow) => {
    opening ??= import('../native-bridge/local-service').then(({ createLocalService }) =>
      createLocalService({
        distDir,
        dataDir,
        isLongLived: true,
        consent: createConsent(access, dataDir, shown),
        onEvent: (event) => send({ kind: 'workbench', event }),
      }),
    );
    const { dispose: _, ...calls } = await opening;
    return calls;
  };

  openFiles(filesOnCommandLine());
  app.on('open-file', (event, file) => {
    event.preventDefault();
    openFiles([file]);
  });
  app.on('second-instance', (_event, _argv, _folder, data) => {
    openFiles((data as { files: string[] }).files);
    if (window?.isMinimized()) window.restore();
    window?.focus();
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.allSettled([
      opening?.then((workbench) => workbench.dispose()),
      ...Object.values(state).map((kept) => kept.settled()),
    ]).then(() => app.exit());
  });

  declarePageScheme();
  Menu.setApplicationMenu(null);
  await app.whenReady();
  confinePages();
  servePageFiles(distDir);
  // The bar is there from the start, so that the page does not jump when its commands arrive.
  showMenu([], () => {});
  const shown = (window = createWindow(distDir, state.window));
  setTimeout(() => globalThis.keepCompiledCode?.('window'), startedMs);
  const service = createAppService({ window, access, state, distDir, dataDir, send });
  const checked = validated(appCalls, service);
  servePage({ app: () => checked, workbench: () => openWorkbench(shown) }, access, { startup, openFiles });
}

// Two apps would write over each other's unsaved work, so a second one hands its files to the first.
if (app.requestSingleInstanceLock({ files: filesOnCommandLine() })) void start();
else app.quit();
