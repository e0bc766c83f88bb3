import { spawn, spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { formatBytes } from '../../../core/format';
import { Refusal } from '../../../core/outcome';
import { lowerPriority } from './priority';
import { scratchFolder } from './scratch';

export interface ToolResult {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

export interface ToolOptions {
  folder?: string;
  signal: AbortSignal;
  /** Additions to this process's own. */
  environment?: NodeJS.ProcessEnv;
  /** It starts other programs, which must end with it. */
  hasChildren?: boolean;
}

/** The process must lead a group of its own, except on Windows. */
function killWithChildren(pid: number): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // They have ended already.
  }
}

const maxOutputBytes = 256 * 1024 * 1024;

/** Runs a program without a shell. An abort kills it, and the promise rejects with the signal's reason. */
export function runTool(
  program: string,
  args: string[],
  { folder, signal, environment, hasChildren = false }: ToolOptions,
): Promise<ToolResult> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...process.env, ...environment },
      detached: hasChildren && process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    lowerPriority(child.pid);
    let failure: unknown;
    const kill = (reason: unknown) => {
      failure ??= reason;
      if (hasChildren && child.pid !== undefined) killWithChildren(child.pid);
      child.kill('SIGKILL');
      // A wrapper script's own child may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const onAbort = () => kill(signal.reason);
    signal.addEventListener('abort', onAbort);

    let totalBytes = 0;
    const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        totalBytes += chunk.length;
        if (totalBytes > maxOutputBytes)
          kill(
            new Refusal(`${basename(program)} printed over ${formatBytes(maxOutputBytes)}. Build less code at once.`),
          );
      });
      return chunks;
    });
    child.on('error', ({ message }) => {
      failure ??= new Refusal(`Cannot start ${program}: ${message}. Install it again.`, { status: 'unavailable' });
    });
    child.on('close', (code, killedBy) => {
      signal.removeEventListener('abort', onAbort);
      if (killedBy) failure ??= new Refusal(`${basename(program)} crashed (${killedBy}).`, { status: 'crashed' });
      if (failure) return reject(failure);
      resolve({
        succeeded: code === 0,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
  });
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  using folder = scratchFolder();
  return await work(folder.path);
}
