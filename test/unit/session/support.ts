import { vi } from 'vitest';
import { createStore } from 'zustand/vanilla';
import type { Job } from '../../../core/contract/job';
import { createActivities } from '../../../core/session/activities';
import { keepIdentified } from '../../../core/session/identify';
import { type ChangeCause, createLive } from '../../../core/session/live';
import { reduceSession } from '../../../core/session/reducer';
import { emptySession } from '../../../core/session/state';
import type { Surroundings } from '../../../core/session/surroundings';
import { checking as checkTask, defineTask, type Task } from '../../../core/session/task';

/** What a result was really made from. The session never looks at it. */
export interface Origin {
  file: string;
  text: string;
  kernel?: string;
  device?: string;
}

export const devices: any[] = [0, 1].map((index) => ({ index, name: `device ${index}`, platform: 'test' }));
export const checking = checkTask as Task<any>;
export const sweeping = defineTask<{ origin?: Origin }>('Sweeping');
export const comparingDevices = defineTask<{ origin: Origin }>('Comparing', {
  dependsOn: ['file', 'bundle', 'launch'],
});

/**
 * The session's real logic, with a Workbench that answers only when told to, in any order. The texts `unreadable`,
 * `broken` and `crashing` fail as their names say. It needs fake timers.
 */
export function createWindow() {
  const store = createStore(() => emptySession);
  const texts: Record<string, string> = { 'a.cl': 'one', 'b.cl': 'one' };
  const settings = { live: true, liveCheck: false, liveProfile: false, warpWidth: 32 as const, timeoutSeconds: 30 };
  const listeners: ((event: any) => void)[] = [];
  const calls: string[] = [];
  const waiting: { name: string; job: Job; isStopped?: boolean; answer: () => void; tell: () => void }[] = [];

  const originOf = ({ file, unsaved, overrides, device }: Job): Origin => ({
    file,
    text: unsaved![file]!,
    kernel: overrides?.kernel,
    device,
  });

  function reportOf(name: string, job: Job): any {
    const origin = originOf(job);
    if (origin.text === 'unreadable') return { status: 'invalid-input', message: 'No such file.', origin };
    const identity = { bundleId: `${origin.file}:${origin.text}`, origin };
    if (name === 'identify') return { status: 'ok', ...identity };
    const succeeded = origin.text !== 'broken';
    const build = { succeeded, key: identity.bundleId, kernels: [], stages: [], durationNs: 1e6, origin };
    if (!succeeded) return { status: 'build-failed', build, ...identity };
    if (name === 'build') return { status: 'ok', build, ...identity };
    if (origin.text === 'crashing') return { status: 'crashed', build, ...identity };
    const run = { origin, findings: [], events: name === 'run' ? [{ kind: 'kernel' }] : [] };
    return { status: 'ok', build, run, ...identity };
  }

  const call = (name: string) => (job: Job) =>
    new Promise<any>((resolve) => {
      calls.push(name);
      const event =
        name === 'sweep'
          ? { kind: 'sweepPoint', origin: originOf(job) }
          : { kind: name === 'check' ? 'checked' : 'built' };
      const entry: (typeof waiting)[number] = {
        name,
        job,
        answer: () => resolve(entry.isStopped ? { status: 'cancelled', origin: originOf(job) } : reportOf(name, job)),
        tell: () =>
          listeners.forEach((listener) =>
            listener({ ...event, tag: job.tag, report: reportOf(name === 'check' ? name : 'build', job) }),
          ),
      };
      waiting.push(entry);
    });

  const surroundings: Surroundings = {
    getSession: store.getState,
    subscribe: store.subscribe,
    dispatch: (event) => store.setState((session) => reduceSession(session, event), true),
    workbench: {
      build: call('build'),
      run: call('run'),
      check: ({ job }) => call('check')(job),
      profile: ({ job }) => call('profile')(job),
      readyProfile: ({ job }) => call('readyProfile')(job),
      identify: call('identify'),
      stop: async () => waiting.forEach((entry) => (entry.isStopped = entry.name !== 'identify')),
    },
    onWorkbenchEvent: (listener) => void listeners.push(listener),
    unsavedTexts: () => ({ ...texts }),
    settings: () => settings,
  };
  const activities = createActivities(surroundings);
  const live = createLive(surroundings, activities);
  keepIdentified(surroundings);
  live.showDevices({ devices } as any, devices[0]);
  live.chooseProgram('a.cl', {});

  const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
  const answer = async (index = 0) => {
    waiting.splice(index % Math.max(1, waiting.length), 1)[0]?.answer();
    await pass(0);
  };
  const keepOrigin = ({ status, origin }: any) => (status === 'cancelled' ? undefined : { origin });

  return {
    ...live,
    ...activities,
    store,
    settings,
    calls,
    waiting,
    pass,
    answer,
    get session() {
      return store.getState();
    },
    present(): Origin {
      const { file = '', target, device } = store.getState();
      return { file, text: texts[file]!, kernel: target.kernel, device: String(device?.index) };
    },
    edit(text: string, cause: ChangeCause = 'typing') {
      texts[store.getState().file!] = text;
      live.onEdit(cause);
    },
    /** Changes a file, and tells the session nothing. */
    changeUnseen: (file: string, text: string) => void (texts[file] = text),
    check: () => live.checkNow(),
    compareDevices: () => activities.runTask(comparingDevices, { call: call('compare'), resultOf: keepOrigin }),
    sweep: () =>
      activities.runTask(sweeping, {
        call: call('sweep'),
        initial: {},
        follow: ({ origin }: any) => ({ result: { origin } }),
        resultOf: ({ origin }) => ({ origin }),
      }),
    /** Answers everything, and whatever follows from that. */
    async settle() {
      do {
        await answer();
        await pass(200);
      } while (waiting.length > 0);
    },
  };
}

export type TestWindow = ReturnType<typeof createWindow>;
