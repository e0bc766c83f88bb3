// Real windows for the cases: CLPad's, and an empty one to set beside it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import { type Bench, root, writeFile } from './bench';

export interface BenchWindow extends AsyncDisposable {
  page: Page;
  pid: number;
  /** From the start of the process to one of the page's performance marks, in milliseconds. */
  timeToMark(name: string): Promise<number>;
}

export interface WindowOptions {
  /** How long to leave the process alone before attaching to it, which would slow its start. */
  quietMs?: number;
  /** An earlier window's, for a start with warm caches. */
  dataDir?: string;
}

const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;

async function start(bench: Bench, args: string[], options: WindowOptions): Promise<BenchWindow> {
  if (!hasDisplay) throw new Error('This case needs a display. Run it under xvfb-run.');
  const { quietMs = 0, dataDir = mkdtempSync(join(bench.folder, 'data-')) } = options;
  const flags = [
    '--remote-debugging-port=0',
    `--user-data-dir=${dataDir}`,
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const startedAtMs = Date.now();
  const child = spawn(process.execPath, [...flags, ...args], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'exit').then(() => void process.off('exit', kill));
  const address = await new Promise<string>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (chunk) => {
      const found = /ws:\/\/\S+(?=\s)/.exec((log += chunk));
      if (found) resolve(found[0]);
    });
    void exited.then(() => reject(new Error(`Electron ended early:\n${log}`)));
  });
  await sleep(quietMs);

  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  return {
    page,
    pid: child.pid!,
    async timeToMark(name) {
      const marked = (name: string) => performance.getEntriesByName(name)[0]?.startTime + performance.timeOrigin;
      return (await (await page.waitForFunction(marked, name)).jsonValue()) - startedAtMs;
    },
    async [Symbol.asyncDispose]() {
      // Quitting would ask about unsaved edits.
      kill();
      await exited;
    },
  };
}

export const idle = (page: Page) => page.locator('.status-bar[data-state=idle]').waitFor({ timeout: 120_000 });

/** CLPad with these files open and built, on the device under test. Close it with `await using`. */
export async function openWindow(bench: Bench, files: string[], options: WindowOptions = {}): Promise<BenchWindow> {
  const window = await start(bench, [root, ...files], options);
  await window.timeToMark('editable');
  await window.page.getByRole('combobox', { name: 'Device', exact: true }).selectOption(String(bench.device.index));
  await idle(window.page);
  return window;
}

/** Marks `painted` after its first frame. */
export function openEmptyWindow(bench: Bench, options: WindowOptions = {}): Promise<BenchWindow> {
  writeFile(bench, 'empty/index.html', `<script>requestAnimationFrame(() => performance.mark('painted'))</script>`);
  const main = `const { app, BrowserWindow, Menu } = require('electron');
    Menu.setApplicationMenu(null);
    app.whenReady().then(() => new BrowserWindow({ width: 1600, height: 960 }).loadFile(__dirname + '/index.html'));`;
  return start(bench, [writeFile(bench, 'empty/main.cjs', main)], options);
}

export const press = (page: Page, name: string) =>
  page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name, exact: true }).click();

export const pressRun = (page: Page) => press(page, 'Run');

/** What follows a result, such as line links or a new spare worker, should not be charged to the next trial. */
export const settle = () => sleep(1500);

/** A failure is often quicker than a result, and must not pass for one. */
export async function expectRan(page: Page) {
  const status = await page.locator('.status-bar').innerText();
  if (!status.includes('ran in')) throw new Error(`Nothing ran: ${status}`);
}

/** Pastes over the whole of the active file. */
export async function replaceText(page: Page, text: string) {
  await page.locator('.source-editor').click({ position: { x: 160, y: 40 } });
  await page.keyboard.press('ControlOrMeta+A');
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.activeElement!.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
}

/** Milliseconds from the start of the job that `act` causes (after the typing pause) to the frame that shows its result. */
export async function timeToResult(page: Page, act: () => Promise<unknown>): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const bar = document.querySelector<HTMLElement>('.status-bar')!;
    const elapsedMs = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (bar.dataset.state !== 'idle') return;
        observer.disconnect();
        const { startTime } = performance.getEntriesByName('job-start').at(-1)!;
        // A task queued from an animation frame runs once that frame is painted.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
      });
      observer.observe(bar, { attributeFilter: ['data-state'] });
    });
    return { elapsedMs };
  });
  await act();
  return watch.evaluate(({ elapsedMs }) => elapsedMs);
}

/** With Live armed, from the end of the typing pause to the new text's painted result. */
export async function timeEdit(page: Page, text: string): Promise<number> {
  const elapsedMs = await timeToResult(page, () => replaceText(page, text));
  await expectRan(page);
  return elapsedMs;
}

/** From pressing Run on a new text to its painted result. Live is off meanwhile, so the whole build is in that time. */
export async function timeRun(page: Page, text: string, beforeRun: () => Promise<unknown> = settle): Promise<number> {
  const live = page.getByRole('switch', { name: 'Live' });
  await live.click();
  await replaceText(page, text);
  await beforeRun();
  const elapsedMs = await timeToResult(page, () => pressRun(page));
  await expectRan(page);
  await live.click();
  await settle();
  return elapsedMs;
}
