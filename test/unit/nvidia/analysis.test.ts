import { expect, test } from 'vitest';
import { analyse } from '../../../native-bridge/workbench/nvidia/analysis';

const built = { status: 'ok', build: { kernels: [], stages: [], nvidia: { arch: 'sm_90', ptx: 'plain' } } };

/** The steps that an analysis of a driver's build takes, each with the PTX that it was given. */
async function stepsTaken(wants, { advice = [], linked = { status: 'ok', ptx: 'linked' }, knownBuild } = {}) {
  const taken = [];
  const step = (name, answer) => (taken.push(name), Promise.resolve(answer));
  const steps = {
    knownBuild,
    build: () => step('build', built),
    link: () => step('link', linked),
    disassemble: (ptx) => step(`disassemble ${ptx}`, { status: 'ok', sass: 'sass' }),
    advise: ({ ptx, sass }) => step(`advise ${ptx}${sass ? ' with SASS' : ''}`, advice),
  };
  await analyse(steps, wants, new AbortController().signal);
  return taken;
}

test('advice costs a second build only when there is some, and SASS only for spills', async () => {
  expect(await stepsTaken(['advice'])).toEqual(['build', 'advise plain']);
  const placed = ['build', 'advise plain', 'link', 'advise linked'];
  expect(await stepsTaken(['advice'], { advice: [{ kind: 'private-array' }] })).toEqual(placed);
  expect(await stepsTaken(['advice'], { advice: [{ kind: 'spills' }] })).toEqual([
    ...placed,
    'disassemble linked',
    'advise linked with SASS',
  ]);
});

test('a known build is not made again, and a program without line information still has SASS', async () => {
  const linked = { status: 'invalid-input', message: 'It is a binary.' };
  expect(await stepsTaken(['linked', 'sass'], { knownBuild: built, linked })).toEqual(['link', 'disassemble plain']);
});
