import { overtaken } from '../../../core/cancellation';
import { validated } from '../../../core/contract/call';
import { lazy } from '../../../core/lazy';
import { attempt, Refusal } from '../../../core/outcome';
import { serveParent } from '../../common/process/serve';
import type { WorkerEvents } from '../../common/protocol/task';
import { type ToolchainApi, toolchainCalls } from '../../common/protocol/toolchain';
import { locateContentsWith } from '../data/contents';
import { advise } from './advise';
import { cubinOf, disassemble } from './assemble';
import { Toolchain } from './toolchain';

const tools = new Toolchain(process.argv.slice(2));
const offline = lazy(async () => new (await import('./offline')).OfflineCompiler(tools));
const running = new Map<number, AbortController>();

const cancel = (id: number) => running.get(id)?.abort(Refusal.of(overtaken));

async function cancellable<T>(id: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    return await work(controller.signal);
  } finally {
    // Ends a tool that was started beside one that failed.
    cancel(id);
    running.delete(id);
  }
}

const answers: ToolchainApi = {
  listTargets: ({ id }) =>
    cancellable(id, async (signal) => {
      const found = await Promise.all([
        attempt(async () => ({ names: await tools.targets('ptxas', signal) })),
        attempt(async () => ({ names: await tools.targets('clang', signal), library: tools.path('libclc') })),
      ]);
      const targets = found[0].status === 'ok' ? found[0].names.filter((name) => /\d$/.test(name)) : [];
      return { targets, missing: found.flatMap((each) => (each.status === 'ok' ? [] : [each])) };
    }),
  build: ({ id, job, arch }) =>
    cancellable(id, async (signal) =>
      (await offline()).prepare(job, arch, signal).finally(() => globalThis.keepCompiledCode?.('build')),
    ),
  assemble: ({ id, ptx, settings }) =>
    cancellable(id, (signal) => attempt(async () => ({ cubin: await cubinOf(tools, ptx, settings, signal) }))),
  disassemble: ({ id, ptx, settings }) =>
    cancellable(id, (signal) => attempt(async () => ({ sass: await disassemble(tools, ptx, settings, signal) }))),
  advise: async (request) => advise(request),
  cancel: async ({ id }) => cancel(id),
};

// Before the channel's own handler, which ends this process, so that no tool outlives it.
process.on('disconnect', () => [...running.keys()].forEach(cancel));
serveParent<Pick<WorkerEvents, 'locate'>>(({ locate }) => {
  locateContentsWith(locate);
  return validated(toolchainCalls, answers);
});
