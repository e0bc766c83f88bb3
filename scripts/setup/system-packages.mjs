import { runAsRoot } from './as-root.mjs';
import { asTyped, findOnPath, isLinux, SetupError } from './commands.mjs';

/** @typedef {import('./requirements.mjs').Requirement} Requirement */

/** @param {Requirement[]} missing */
function installAdvice(missing) {
  const manager = /** @type {const} */ (['dnf', 'pacman']).find(findOnPath);
  if (!manager) {
    return `Install it with this system's package manager. Debian's names are: ${missing.flatMap(({ apt }) => apt).join(', ')}`;
  }
  const command = ['sudo', manager, manager === 'dnf' ? 'install' : '-S', ...missing.flatMap((each) => each[manager])];
  const unpackaged = missing.filter((each) => each[manager].length === 0);
  return [
    ...(unpackaged.length < missing.length ? [`Run this, then try again:\n  ${asTyped(command)}`] : []),
    ...unpackaged.map(({ name }) => `${manager} has no package for ${name}: build it from its source.`),
  ].join('\n');
}

/**
 * Windows and macOS come with Electron's libraries, and get OpenCL with the GPU's driver.
 * @param {Requirement[]} requirements
 */
export async function ensureSystemPackages(requirements) {
  const missing = isLinux ? requirements.filter((each) => !each.isPresent()) : [];
  if (missing.length === 0) return;

  const reason = `This system lacks ${missing.map(({ name }) => name).join(', ')}.`;
  if (!findOnPath('apt-get')) throw new SetupError(`${reason}\n${installAdvice(missing)}`);
  await runAsRoot(reason, [
    ['apt-get', 'update', '-qq'],
    ['apt-get', 'satisfy', '-y', '-qq', '--no-install-recommends', '--no-remove', ...missing.flatMap(({ apt }) => apt)],
  ]);
}
