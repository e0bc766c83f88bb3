import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isLinux, run, say, toolsFolder } from './commands.mjs';
import { condaClient } from './conda.mjs';

export const intelPrefix = join(toolsFolder, 'intel-opencl');
export const canHaveIntelRuntime = isLinux && process.arch === 'x64';

/** Intel's CPU runtime, for tests. It is not registered with the system. */
export function ensureIntelRuntime() {
  const finished = join(intelPrefix, 'installed');
  if (!canHaveIntelRuntime || existsSync(finished)) return;

  const what = "Intel's CPU runtime";
  say(`Getting ${what} from conda-forge`);
  rmSync(intelPrefix, { recursive: true, force: true });
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run([condaClient(what), 'create', '--yes', '--quiet', '--prefix', intelPrefix, ...channel, 'intel-opencl-rt']);
  writeFileSync(finished, '');
}
