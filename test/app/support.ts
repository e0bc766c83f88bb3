import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { _electron, expect, type ElectronApplication, type Page } from '@playwright/test';
import { electronFlags, electronPath } from '../../scripts/setup/electron.mjs';

export const root = resolve(import.meta.dirname, '../..');

const folders: string[] = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A temporary folder that holds these files. It goes when the tests end. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clpad-app-')));
  folders.push(folder);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export interface LaunchOptions {
  /** Named on the command line. With none, a first launch opens the first example. */
  files?: string[];
  /** An earlier app's `dataDir`, to test a restart. */
  dataDir?: string;
  env?: Record<string, string>;
  /** Part of a device's or platform's name. Default: CLPAD_TEST_DEVICE, or else the app's own choice. */
  device?: string;
}

let lastCommand = 0;

/** Electron's inspector now and then drops an answer, when the garbage collector runs at that moment. */
function repeatLostEvaluations(electron: ElectronApplication): void {
  const evaluate: any = electron.evaluate.bind(electron);
  electron.evaluate = (...args: unknown[]) =>
    evaluate(...args).catch((error: Error) => {
      if (!error.message.includes('promise was garbage collected')) throw error;
      return evaluate(...args);
    });
}

/** The real app, as built in dist/. Only the native dialogs are stood in for. */
export class App {
  /** Uncaught errors in the page. `close` fails when there are any. */
  readonly errors: string[] = [];

  constructor(
    readonly electron: ElectronApplication,
    readonly page: Page,
    readonly dataDir: string,
  ) {
    page.on('pageerror', (error) => this.errors.push(error.stack || `${error.name}: ${error.message}`));
  }

  get status() {
    return this.page.getByRole('contentinfo', { name: 'Status' });
  }

  get editor() {
    return this.page.locator('.source-editor .view-lines');
  }

  /** Brings a panel to the front, and gives its contents. */
  async panel(title: string) {
    await this.page
      .locator('.dv-tab')
      .filter({ has: this.page.getByText(title, { exact: true }) })
      .click();
    return this.contents(title);
  }

  /** A panel's contents, while it is in front. */
  contents(title: string) {
    return this.page.locator(`.panel[aria-label=${JSON.stringify(title)}]`);
  }

  /** Clicks a command's item in the application menu, once it is enabled. */
  async command(id: string) {
    const token = ++lastCommand;
    const click = () =>
      this.electron.evaluate(
        ({ Menu }, { id, token }) => {
          // An evaluation whose answer was lost is repeated, and must not click twice.
          if ((globalThis as any).clicked === token) return true;
          const item = Menu.getApplicationMenu()?.getMenuItemById(id);
          if (!item?.enabled) return false;
          (globalThis as any).clicked = token;
          item.click();
          return true;
        },
        { id, token },
      );
    await expect.poll(click, { message: `the command ${id} is enabled`, intervals: [50] }).toBe(true);
  }

  /** Opens files through File > Open, and waits for their build. */
  async open(...files: string[]) {
    await this.answerOpenDialog(...files);
    await this.command('file.open');
    await expect(this.page.locator('.editor-tab.is-active')).toHaveAttribute('data-path', files.at(-1)!);
    await this.idle();
  }

  /** Presses Run and waits for the result. */
  async run() {
    await this.page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name: 'Run', exact: true }).click();
    await this.idle();
  }

  /** Waits until nothing is being built or run, and no edit is waiting to be. */
  async idle() {
    await expect(this.status).toHaveAttribute('data-state', 'idle');
  }

  /** Pastes over the whole text of the active file. */
  async setText(text: string) {
    await this.electron.evaluate(({ clipboard }, text) => clipboard.writeText(text), text);
    await this.page
      .locator('.source-editor .monaco-editor')
      .first()
      .click({ position: { x: 60, y: 4 } });
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+V');
  }

  async chooseDevice(partOfName: string) {
    const picker = this.page.getByRole('combobox', { name: 'Device', exact: true });
    const option = picker.locator(`option[title*=${JSON.stringify(partOfName)} i]`).first();
    await picker.selectOption((await option.getAttribute('value'))!);
  }

  answerOpenDialog(...filePaths: string[]) {
    return this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: filePaths.length === 0, filePaths });
    }, filePaths);
  }

  answerSaveDialog(filePath: string) {
    return this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: !filePath, filePath });
    }, filePath);
  }

  /** Presses this button in every message box from now on. `questions` gives what they asked. */
  answerQuestions(button: string) {
    return this.electron.evaluate(({ dialog }, button) => {
      const asked: string[] = ((globalThis as any).asked = []);
      dialog.showMessageBox = async (_window: any, options?: any) => {
        asked.push(options.message);
        return { response: options.buttons.indexOf(button), checkboxChecked: false };
      };
    }, button);
  }

  questions(): Promise<string[]> {
    return this.electron.evaluate(() => (globalThis as any).asked);
  }

  clipboard() {
    return this.electron.evaluate(({ clipboard }) => clipboard.readText());
  }

  /** Sets the page's size, whatever the screen's, and lays the panels out afresh for it. */
  async resize(width: number, height: number) {
    await this.page.setViewportSize({ width, height });
    // The dock learns its size a frame later.
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await this.command('view.resetLayout');
  }

  async setTheme(theme: 'light' | 'dark') {
    await this.command(`view.theme.${theme}`);
    await expect(this.page.locator('html')).toHaveAttribute('data-theme', theme);
  }

  /** Writes NAME.png under CLPAD_SCREENSHOTS, or else test-results/screenshots. */
  async screenshot(name: string) {
    const path = join(process.env.CLPAD_SCREENSHOTS ?? join(root, 'test-results/screenshots'), `${name}.png`);
    await this.page.screenshot({ path, animations: 'disabled' });
    return path;
  }

  /** Accessibility violations in the page, by axe. */
  async accessibilityViolations() {
    const { AxeBuilder } = await import('@axe-core/playwright');
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
    );
  }

  async close() {
    await this.electron.close();
    expect(this.errors).toEqual([]);
  }
}

export async function launchApp(options: LaunchOptions = {}): Promise<App> {
  const { files = [], dataDir = folderWith(), env, device = process.env.CLPAD_TEST_DEVICE } = options;
  const electron = await _electron.launch({
    executablePath: electronPath(),
    args: [...electronFlags, root, `--user-data-dir=${dataDir}`, ...files],
    env: { ...(process.env as Record<string, string>), ...env },
  });
  repeatLostEvaluations(electron);
  const app = new App(electron, await electron.firstWindow(), dataDir);
  await expect(app.status).toBeVisible();
  if (device) await app.chooseDevice(device);
  return app;
}
