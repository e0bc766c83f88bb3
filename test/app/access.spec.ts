// The page reaches only the folders that the user opened, or agreed to.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const kernel = 'kernel void k(global int *out) { out[get_global_id(0)] = F; }\n';
const home = folderWith({
  'project/k.cl': `#include "inc/f.h"\n${kernel}`,
  'project/inc/f.h': '#define F 1\n',
  'project/.keys/key': 'secret',
  'project/uses-common.cl': `#include "../common/f.h"\n${kernel}`,
  'common/f.h': '#define F 2\n',
  'private/notes.txt': 'secret',
});
const at = (name: string) => join(home, name);
symlinkSync(at('private'), at('project/link'));

let app: App;
const call = (service: string, name: string, input: unknown) =>
  app.page.evaluate<any, any>((args) => (window as any).clpad.call(...args), [service, name, input]);

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [at('project/k.cl')] });
  await app.idle();
});
test.afterAll(() => app.close());

test('a header in the opened folder needs no question', async () => {
  await app.answerQuestions("Don't Allow");
  await app.run();
  expect(await call('app', 'readDocument', { file: at('project/inc/f.h') })).toMatchObject({ status: 'ok' });
  expect(await app.questions()).toEqual([]);
});

test('naming another file in unsaved text neither reads it nor lets the page have it', async () => {
  const [file, pad] = [at('project/k.cl'), at('project/k.clpad.json')];
  for (const target of ['private/notes.txt', 'project/link/notes.txt', 'project/.keys/key', 'private/new.txt'].map(
    at,
  )) {
    const buffers = { out: { init: { file: target } } };
    for (const unsaved of [
      { [file]: `#include "${target}"` },
      { [file]: `#include "${target}"`, [target]: '' },
      { [pad]: JSON.stringify({ version: 1, sources: ['k.cl'], prelude: [target], buffers }) },
    ]) {
      expect(JSON.stringify(await call('workbench', 'build', { file, unsaved }))).not.toContain('secret');
      expect(await call('app', 'readDocument', { file: target })).toMatchObject({ status: 'invalid-input' });
      const saved = await call('app', 'saveDocument', { file: target, text: 'overwritten', replace: true });
      expect(saved).toMatchObject({ status: 'invalid-input' });
    }
  }
  expect(readFileSync(at('private/notes.txt'), 'utf8')).toBe('secret');
  // Once for each folder.
  expect(await app.questions()).toHaveLength(2);
});

test('a folder is asked for again on Run, and then stays allowed', async () => {
  await app.answerQuestions("Don't Allow");
  await app.open(at('project/uses-common.cl'));
  await expect(await app.panel('Problems')).toContainText('is outside the folders that you opened');
  await app.screenshot('access-refused');
  await app.answerQuestions('Allow');
  await app.run();
  expect(await app.questions()).toEqual(['uses-common.cl uses files outside the folders that you opened.']);
  await expect(app.contents('Problems')).not.toContainText('is outside');

  const { dataDir } = app;
  await app.close();
  app = await launchApp({ dataDir });
  await app.idle();
  const report = await call('workbench', 'run', { file: at('project/uses-common.cl') });
  expect(report.run.buffers.out.head[0]).toBe(2);
});
