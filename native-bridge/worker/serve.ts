import { validated } from '../../core/contract/call';
import { serveParent } from '../common/process/serve';
import { locateContentsWith } from './data/contents';
import { giveUpWith } from './give-up';
import { answers } from './answers';
import { WorkerState } from './state';
import { type WorkerApi, workerCalls } from '../common/protocol/worker';
import type { WorkerEvents, WorkerOptions } from '../common/protocol/task';

/** A worker is killed as soon as it has answered, so its code is kept before that. */
function keepingCode(api: WorkerApi): WorkerApi {
  const kept = (['listDevices', 'build', 'run', 'checkTrial'] as const).map((name) => [
    name,
    (input: never) => api[name](input).finally(() => globalThis.keepCompiledCode?.(name)),
  ]);
  return { ...api, ...Object.fromEntries(kept) };
}

export function serve(options: WorkerOptions, started: Promise<void>): void {
  serveParent<WorkerEvents>(
    (events) => {
      locateContentsWith(events.locate);
      giveUpWith(events.giveUp);
      return validated(workerCalls, keepingCode(answers(new WorkerState(options, events, started))));
    },
    ['progress', 'giveUp'],
  );
}
