import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { isCurrent, isOccupied, resultOf } from '../../../core/session/state';
import { checking, createWindow } from './support';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

async function checkingWindow() {
  const window = createWindow();
  window.settings.liveCheck = true;
  await window.settle();
  const callsOf = async (action: () => unknown) => {
    window.calls.length = 0;
    action();
    await window.settle();
    return window.calls.filter((name) => name !== 'identify');
  };
  return { window, callsOf };
}

test('Live checks after each run, and never what the user has not run', async () => {
  const { window, callsOf } = await checkingWindow();
  expect(await callsOf(() => window.edit('two', 'form'))).toEqual(['build']);
  expect(await callsOf(() => window.runNow())).toEqual(['run', 'check']);
  expect(window.session.lastRun?.run.events).toHaveLength(1);
  expect(await callsOf(() => window.edit('three', 'form'))).toEqual(['run', 'check']);
  expect(await callsOf(() => window.edit('broken', 'form'))).toEqual(['run']);
  expect(await callsOf(() => window.edit('four', 'disk'))).toEqual(['build']);
  expect(await callsOf(() => window.runNow({ continueRun: true }))).toEqual(['run']);
});

test("an edit overtakes a live check, whose device's answer shows before its end", async () => {
  const { window } = await checkingWindow();
  void window.runNow();
  await window.answer();
  window.waiting[0]?.tell();
  expect([window.session.busy?.task, isOccupied(window.session)]).toEqual([checking, false]);
  expect(isCurrent(window.session, resultOf(window.session, checking))).toBe(true);
  window.edit('two', 'form');
  expect(window.waiting.map(({ name }) => name)).toEqual(['check', 'run']);
});

test('Live profiles before it checks, and only what has run', async () => {
  const { window, callsOf } = await checkingWindow();
  window.settings.liveProfile = true;
  expect(await callsOf(() => window.edit('two', 'form'))).toEqual(['build']);
  expect(await callsOf(() => window.profileNow())).toEqual(['profile']);
  expect(await callsOf(() => window.edit('three', 'form'))).toEqual(['run', 'profile', 'check']);
  // The profile's build is made during the typing pause.
  window.edit('four', 'typing');
  await window.answer(window.waiting.findIndex(({ name }) => name === 'build'));
  expect(window.waiting.map(({ name }) => name)).toContain('readyProfile');
  expect(await callsOf(() => {})).toEqual(['run', 'profile', 'check']);
  expect(await callsOf(() => window.edit('broken', 'form'))).toEqual(['run']);
});
