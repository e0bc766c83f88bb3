import { isLinux } from './commands.mjs';
import { ensureCudaTools } from './cuda.mjs';
import { ensureElectron } from './electron.mjs';
import { ensureIntelRuntime } from './intel.mjs';
import { ensureNpmPackages } from './npm-packages.mjs';
import { forTests, forTheApp } from './requirements.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

export async function prepareApp() {
  await ensureSystemPackages(forTheApp);
  ensureNpmPackages();
  ensureElectron();
}

export async function prepareTests() {
  await ensureSystemPackages(forTests);
  ensureNpmPackages();
  ensureElectron();
  ensureCudaTools();
  ensureIntelRuntime();
}

/**
 * Puts a command's windows on a screen of their own, the same size on every machine.
 * @param {string[]} command
 */
export const offScreen = (command) =>
  isLinux ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1080x24', ...command] : command;
