import { createHash } from 'node:crypto';
import type { Api } from '../../../core/contract/call';
import { type Fingerprint, fingerprintBytes } from '../../../core/debug/differences';
import { attempt } from '../../../core/outcome';
import type { debugWorkerCalls } from '../../common/protocol/debug';
import type { DeviceBuffers } from '../run/device-buffers';
import type { WorkerState } from '../state';
import { debug } from './debug';

async function fingerprintOf(deviceBuffers: DeviceBuffers, name: string): Promise<Fingerprint> {
  const hash = createHash('sha1');
  let start: Uint8Array | undefined;
  await deviceBuffers.ops.transfers.download(deviceBuffers.get(name).current, (chunk) => {
    start ??= Uint8Array.from(chunk.subarray(0, fingerprintBytes));
    hash.update(chunk);
  });
  return { digest: hash.digest('hex'), start: start ?? new Uint8Array() };
}

export const debugAnswers = (state: WorkerState): Api<typeof debugWorkerCalls> => ({
  debug: ({ request, ...task }) => state.perform(task, (prepared, opened) => debug(state, prepared, opened, request)),
  fingerprint: ({ runId, buffers }) =>
    state.readBuffers(() =>
      attempt(async () => {
        const fingerprints: Fingerprint[] = [];
        for (const name of buffers) fingerprints.push(await fingerprintOf(state.buffersOf(runId), name));
        return { fingerprints };
      }),
    ),
  dropWatchMap: ({ runId }) => state.readBuffers(async () => state.dropWatchMap(runId)),
});
