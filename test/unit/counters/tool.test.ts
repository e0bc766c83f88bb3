import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inScratchFolder, runTool } from '../../../native-bridge/common/process/tools';

/** A process that nobody has waited for yet is still listed, as a zombie. */
const isRunning = (pid: string) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

test.runIf(process.platform === 'linux')('a tool that is a script, as ncu is, ends with what it started', () =>
  inScratchFolder(async (folder) => {
    const stop = new AbortController();
    const options = { folder, signal: stop.signal, hasChildren: true };
    const ended = runTool('sh', ['-c', 'sleep 30 & echo $! > new; mv new pid; wait'], options);
    await expect.poll(() => existsSync(join(folder, 'pid'))).toBe(true);
    const pid = readFileSync(join(folder, 'pid'), 'utf8').trim();
    expect(isRunning(pid)).toBe(true);
    stop.abort(new Error('stopped'));
    await expect(ended).rejects.toThrow('stopped');
    await expect.poll(() => isRunning(pid)).toBe(false);
  }),
);
