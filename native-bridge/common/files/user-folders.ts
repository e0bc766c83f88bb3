import { homedir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../../core/outcome';

const { env, platform } = process;

function home(): string {
  try {
    return homedir();
  } catch {
    throw new Refusal('This user has no home folder. Set HOME to a folder that you can write to.');
  }
}

function ownFolder(windows: string | undefined, mac: string, xdg: string | undefined, usual: string): string {
  const base = platform === 'win32' ? windows : platform === 'darwin' ? join(home(), mac) : xdg;
  return join(base || join(home(), usual), 'CLPad');
}

/** The folder that Electron gives the app, so that it and the command line keep one history and one set of tools. */
export const dataFolder = () => ownFolder(env.APPDATA, 'Library/Application Support', env.XDG_CONFIG_HOME, '.config');

/** For what may be deleted at any time. */
export const cacheFolder = () => ownFolder(env.LOCALAPPDATA, 'Library/Caches', env.XDG_CACHE_HOME, '.cache');
