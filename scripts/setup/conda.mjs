import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, outputOf, run, SetupError, toolsFolder } from './commands.mjs';

/**
 * @param {string} client
 * @param {string} spec
 * @returns {string}
 */
function addressOf(client, spec) {
  const answer = outputOf([client, 'search', '--override-channels', '-c', 'conda-forge', '--json', spec]);
  const address = answer.startsWith('{') && JSON.parse(answer).result?.pkgs?.[0]?.url;
  if (!address) throw new SetupError(`conda-forge did not offer ${spec}. Check the network, then try again.`);
  return address;
}

/** @param {string} what names the packages in a message */
export function condaClient(what) {
  const client = findOnPath('micromamba') ?? findOnPath('mamba');
  if (client) return client;
  throw new SetupError(`Getting ${what} from conda-forge takes micromamba. Put it on the PATH, then try again.`);
}

/**
 * Unpacks conda-forge packages, without their dependencies, into a folder that lasts only while `take` runs.
 * @param {string} what names the packages in a message
 * @param {string[]} specs
 * @param {(prefix: string) => void} take
 */
export function withCondaPackages(what, specs, take) {
  const client = condaClient(what);
  // Given by address, a package is installed alone, and nothing is solved.
  const addresses = specs.map((spec) => addressOf(client, spec));
  mkdirSync(toolsFolder, { recursive: true });
  const scratch = mkdtempSync(join(toolsFolder, 'unpacking-'));
  const prefix = join(scratch, 'prefix');
  try {
    run([client, 'create', '--yes', '--quiet', '--prefix', prefix, ...addresses]);
    take(prefix);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
