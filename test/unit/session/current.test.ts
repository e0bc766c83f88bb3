import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { isCurrent, isStale, resultOf, type Session } from '../../../core/session/state';
import { checking, comparingDevices, createWindow, devices, type Origin, sweeping, type TestWindow } from './support';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

/** Everything that a panel could show, with what it was really made from. */
function shownIn(session: Session) {
  const { report, lastBuild, lastRun } = session as any;
  const ofTasks = [checking, sweeping, comparingDevices].map((task) => {
    const held = resultOf<{ origin?: Origin }>(session, task);
    return { name: task.label, held, origin: held?.origin, isOfTask: true, onAnyDevice: task === comparingDevices };
  });
  return [
    { name: 'report', held: report, origin: report?.origin },
    { name: 'build', held: lastBuild, origin: lastBuild?.build.origin },
    { name: 'run', held: lastRun, origin: lastRun?.run.origin },
    ...ofTasks,
  ].filter(({ origin }) => origin) as Required<(typeof ofTasks)[number]>[];
}

describe('random edits, switches, stops and late answers', () => {
  const text = fc.constantFrom('one', 'one', 'two', 'two', 'broken', 'unreadable', 'crashing');
  const index = fc.nat(3);
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.constant('edit'), text, fc.constantFrom('typing', 'form', 'drag', 'disk')) },
    { weight: 6, arbitrary: fc.tuple(fc.constant('answer'), index) },
    { weight: 2, arbitrary: fc.tuple(fc.constant('tell'), index) },
    { weight: 2, arbitrary: fc.tuple(fc.constant('wait'), fc.constantFrom(20, 70, 200)) },
    {
      weight: 4,
      arbitrary: fc.tuple(
        fc.constantFrom('run', 'run', 'build', 'check', 'sweep', 'compare', 'stop', 'live', 'liveCheck'),
      ),
    },
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom('file', 'kernel', 'device'), fc.nat(1)) },
  );
  const steps = fc.array(step, { minLength: 10, maxLength: 60, size: 'max' });

  async function take(window: TestWindow, [action, value, cause]: any[]) {
    const actions: Record<string, () => unknown> = {
      edit: () => window.edit(value, cause),
      answer: () => window.answer(value),
      tell: () => window.waiting[value % window.waiting.length]?.tell(),
      wait: () => window.pass(value),
      run: () => void window.runNow(),
      build: () => void window.buildNow(),
      liveCheck: () => (window.settings.liveCheck = !window.settings.liveCheck),
      check: () => void window.check(),
      sweep: () => void window.sweep(),
      compare: () => void window.compareDevices(),
      stop: () => window.stop(),
      live: () => (window.settings.live = !window.settings.live) && window.onLiveSwitchedOn(),
      file: () => window.chooseProgram(['a.cl', 'b.cl'][value], {}),
      kernel: () => window.chooseTarget({ kernel: ['good', 'bad'][value] }),
      device: () => window.chooseDevice(devices[value]),
    };
    await actions[action]!();
  }

  const holds = (check: (window: TestWindow, steps: any[][]) => Promise<void>) =>
    fc.assert(
      fc.asyncProperty(steps, async (taken) => {
        vi.clearAllTimers();
        await check(createWindow(), taken);
      }),
      { seed: 14, numRuns: 300 },
    );

  test('no result is ever shown as current under another text, launch or device', async () => {
    let currentCount = 0;
    await holds(async (window, taken) => {
      const wrong: unknown[] = [];
      // After every change of state, and not only after every step.
      window.store.subscribe((session) => {
        const present = window.present();
        for (const { name, held, origin, isOfTask, onAnyDevice } of shownIn(session)) {
          const isSameLaunch = origin.kernel === present.kernel && (onAnyDevice || origin.device === present.device);
          const isRight = isCurrent(session, held)
            ? ++currentCount && isSameLaunch && origin.text === present.text
            : isSameLaunch || !isOfTask;
          if (!isRight || origin.file !== present.file) wrong.push({ name, origin, present });
        }
      });
      for (const each of taken) await take(window, each);
      await window.settle();
      expect(wrong).toEqual([]);
    });
    expect(currentCount).toBeGreaterThan(3000);
  });

  test('once all is answered the window is idle, and a check of the present is current', () =>
    holds(async (window, taken) => {
      for (const each of taken) await take(window, each);
      await window.settle();
      const { session } = window;
      expect([session.busy, session.pending]).toEqual([undefined, false]);
      const checked = resultOf(session, checking);
      if (checked?.origin.text === window.present().text && checked.origin.text !== 'unreadable')
        expect(isCurrent(session, checked)).toBe(true);
    }));

  test('with Live on and no Stop, the last report is of the present', () =>
    holds(async (window, taken) => {
      for (const each of taken) if (each[0] !== 'stop' && each[0] !== 'live') await take(window, each);
      await window.settle();
      expect((window.session.report as any).origin).toEqual(window.present());
      expect(isCurrent(window.session, window.session.report)).toBe(true);
    }));

  test('nothing runs after a switch, a Stop or a change on disk, until the next Run', () =>
    holds(async (window, taken) => {
      let mayRun = false;
      for (const each of taken) {
        const { live, liveCheck } = window.settings;
        if (each[0] === 'run' || (each[0] === 'check' && live && liveCheck)) mayRun = true;
        if (['file', 'device', 'stop'].includes(each[0]) || each[2] === 'disk') mayRun = false;
        window.calls.length = 0;
        await take(window, each);
        if (!mayRun) expect(window.calls).not.toContain('run');
      }
    }));
});

async function afterRun() {
  const window = createWindow();
  void window.runNow();
  await window.settle();
  window.calls.length = 0;
  return window;
}

test('typing and Undo make a result current again, with no build', async () => {
  const window = await afterRun();
  window.settings.live = false;
  window.edit('two');
  await window.settle();
  expect(isStale(window.session, window.session.lastRun)).toBe(true);
  window.edit('one');
  expect(isStale(window.session, window.session.lastRun)).toBe(true);
  await window.settle();
  expect(isCurrent(window.session, window.session.lastRun)).toBe(true);
  expect(window.calls).toEqual(['identify', 'identify']);
});

test('a drag makes one call at a time, and none but runs', async () => {
  const window = await afterRun();
  window.edit('0', 'drag');
  expect(window.calls).toEqual(['run']);
  for (let value = 1; value < 10; value++) {
    window.edit(String(value), 'drag');
    await window.pass(100);
  }
  await window.settle();
  expect(window.calls).toEqual(['run', 'run']);
  expect((window.session.lastRun!.run as any).origin.text).toBe('9');
});

test('a check that ends under another kernel is shown only under its own', async () => {
  const window = await afterRun();
  window.chooseTarget({ kernel: 'good' });
  await window.settle();
  void window.check();
  window.chooseTarget({ kernel: 'bad' });
  await window.settle();
  expect(resultOf(window.session, checking)).toBeUndefined();
  window.chooseTarget({ kernel: 'good' });
  expect(isCurrent(window.session, resultOf(window.session, checking))).toBe(true);
});

test('an answer that reveals an unseen change makes earlier results stale', async () => {
  const window = await afterRun();
  window.changeUnseen('a.cl', 'two');
  void window.compareDevices();
  await window.settle();
  expect(isCurrent(window.session, resultOf(window.session, comparingDevices))).toBe(true);
  expect(isStale(window.session, window.session.lastRun)).toBe(true);
});

test('a run whose buffers went with a crashed worker is never current again', async () => {
  const window = await afterRun();
  window.edit('crashing');
  await window.settle();
  window.edit('one');
  await window.settle();
  expect(isCurrent(window.session, window.session.lastBuild)).toBe(true);
  expect(isStale(window.session, window.session.lastRun)).toBe(true);
});

test('a call that throws ends its activity', async () => {
  const window = await afterRun();
  await expect(window.runTask(checking, { call: () => Promise.reject(new Error('A bug')) })).rejects.toThrow('A bug');
  expect(window.session.busy).toBeUndefined();
});
