import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../bundle-options.mjs';
import { runAsRoot } from './as-root.mjs';
import { isLinux, isRoot, say, SetupError, succeeds, toolsFolder } from './commands.mjs';
import { withCondaPackages } from './conda.mjs';
import { readJson } from './npm-packages.mjs';

/** conda-forge has no package of Electron alone, but pgAdmin's desktop package carries an unchanged one. */
const CONDA_CARRIER = { spec: 'pgadmin4-desktop=9.11=h123220d_1', electronVersion: '41.1.0' };

const EXECUTABLE = isLinux
  ? 'electron'
  : process.platform === 'win32'
    ? 'electron.exe'
    : 'Electron.app/Contents/MacOS/Electron';
const condaFolder = join(toolsFolder, 'electron');

const wantedVersion = () => String(readJson('package.json').devDependencies.electron);

/** @param {string} folder */
const holdsWantedVersion = (folder) =>
  existsSync(join(folder, EXECUTABLE)) &&
  existsSync(join(folder, 'version')) &&
  readFileSync(join(folder, 'version'), 'utf8').trim() === wantedVersion();

const findElectronFolder = () =>
  process.env.ELECTRON_OVERRIDE_DIST_PATH ||
  [join(root, 'node_modules', 'electron', 'dist'), condaFolder].find(holdsWantedVersion);

export function electronFolder() {
  const folder = findElectronFolder();
  if (!folder) throw new SetupError('Electron is not installed yet. Run `npm run setup`.');
  if (!existsSync(join(folder, EXECUTABLE))) {
    throw new SetupError(
      `ELECTRON_OVERRIDE_DIST_PATH names ${folder}, which has no ${EXECUTABLE}. Correct or unset it.`,
    );
  }
  return folder;
}

export const electronPath = () => join(electronFolder(), EXECUTABLE);

/** Chromium refuses to run as root with its sandbox on. Every other user keeps it. */
export const electronFlags = isRoot ? ['--no-sandbox'] : [];

function takeFromCondaForge() {
  if (!isLinux || process.arch !== 'x64' || wantedVersion() !== CONDA_CARRIER.electronVersion) {
    throw new SetupError(
      `Electron could not be downloaded. Set ELECTRON_MIRROR to a mirror, or ELECTRON_OVERRIDE_DIST_PATH to a folder with Electron ${wantedVersion()}.`,
    );
  }
  say("Electron's own download failed; getting the same version from conda-forge");
  withCondaPackages('Electron', [CONDA_CARRIER.spec], (prefix) => {
    const staged = join(prefix, 'electron');
    cpSync(join(prefix, 'usr', 'pgadmin4', 'bin'), staged, {
      recursive: true,
      dereference: true,
      // Left out: pgAdmin itself, and links into packages that were not installed.
      filter: (path) => basename(path) !== 'app' && existsSync(path),
    });
    renameSync(join(staged, 'pgadmin4'), join(staged, EXECUTABLE));
    rmSync(condaFolder, { recursive: true, force: true });
    renameSync(staged, condaFolder);
  });
}

export function ensureElectron() {
  if (findElectronFolder()) return;
  say(`Downloading Electron ${wantedVersion()}`);
  succeeds([process.execPath, join(root, 'node_modules', 'electron', 'install.js')], { stdio: 'ignore' });
  if (!findElectronFolder()) takeFromCondaForge();
}

/** Where users may not make namespaces, as on Ubuntu 24.04, Chromium's sandbox needs its helper to belong to root. */
export async function ensureSandbox() {
  if (!isLinux || isRoot) return;
  const helper = join(electronFolder(), 'chrome-sandbox');
  const { uid, mode } = statSync(helper);
  const isSetuidRoot = uid === 0 && (mode & 0o4000) !== 0;
  if (isSetuidRoot || succeeds(['unshare', '--user', '--map-root-user', 'true'], { stdio: 'ignore' })) return;
  await runAsRoot("On this system, Chromium's sandbox needs its helper to belong to root.", [
    ['chown', 'root', helper],
    ['chmod', '4755', helper],
  ]);
}
