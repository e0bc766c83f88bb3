import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { loadProject } from '../../../native-bridge/common/program/project';
import { takeSnapshot } from '../../../native-bridge/common/program/snapshot';
import { Bundler } from '../../../native-bridge/project/bundle/bundler';
import { LocalContents } from '../../../native-bridge/project/contents';

// A path on a share is answered here, so that no test depends on a network.
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const offShare = (path: string) => path.replace(/^\/net\//, '/nonexistent/');
  return {
    ...real,
    statSync: vi.fn((path, ...rest: []) => real.statSync(offShare(path), ...rest)),
    lstatSync: vi.fn((path, ...rest: []) => real.lstatSync(offShare(path), ...rest)),
    readlinkSync: (path: string) => real.readlinkSync(path).replace(/^\/nonexistent\//, '/net/'),
  };
});

let at: (name: string) => string;
const write = (name: string, text: string) => fs.writeFileSync(at(name), text);
const contents = new LocalContents();
const bundleOf = (job: object = {}) => new Bundler(contents).now({ file: at('k.cl'), ...job }).bundle;

beforeEach(() => {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'clpad-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  at = (name) => join(folder, name);
  write('k.cl', '#include "a.h"\n');
  write('a.h', '#define F 2\n');
  write('x.csv', '1\n');
  write('k.clpad.json', '{ "version": 1, "sources": ["k.cl"], "buffers": { "x": { "init": { "file": "x.csv" } } } }');
});

test('the id follows the contents, and not where they came from or when', () => {
  const { id } = bundleOf();
  expect(bundleOf({ unsaved: { [at('a.h')]: '#define F 2\n', [at('other.cl')]: '' } }).id).toBe(id);
  expect(bundleOf({ overrides: { kernel: 'k' } }).id).toBe(id);
  for (const [name, edited] of Object.entries({ 'a.h': '#define F 3\n', 'x.csv': '2\n' })) {
    const before = fs.readFileSync(at(name), 'utf8');
    write(name, edited);
    expect(bundleOf().id).not.toBe(id);
    write(name, before);
    expect(bundleOf().id).toBe(id);
  }
});

test("an edit counts under any of its file's names", () => {
  fs.symlinkSync(at('.'), at('link'));
  const { texts } = bundleOf({ file: at('link/k.cl'), unsaved: { [at('a.h')]: 'edited' } });
  expect(texts[at('link/a.h')]).toBe('edited');
});

test("a sweep's bundle has the headers that its values name, under the same id", async () => {
  write('k.cl', '#define S_(a) #a\n#define S(a) S_(a)\n#include S(N.h)');
  for (const name of ['1.h', '7.h', '9.h']) write(name, '');
  const job = { file: at('k.cl'), overrides: { defines: { N: '1' } } };
  const { bundle } = await new Bundler(contents).bundle(job, { swept: { N: [1, 7] } });
  expect(bundle.files.headers).toEqual([at('1.h'), at('7.h')]);
  expect(bundle.id).toBe(bundleOf(job).id);
});

test("a shared header's C++ half is read only for C++", () => {
  write('k.cl', '#ifdef __cplusplus\n#include "a.h"\n#endif');
  expect(bundleOf().files.headers).toEqual([]);
  expect(bundleOf({ overrides: { options: '-cl-std=CLC++' } }).files.headers).toEqual([at('a.h')]);
});

test('data that changed after it was bundled is never given out under the old digest', async () => {
  const digest = bundleOf().digests[at('x.csv')];
  expect(await contents.locate(digest)).toEqual({ status: 'ok', path: at('x.csv') });
  write('x.csv', '2\n');
  expect(await contents.locate(digest)).toMatchObject({ message: expect.stringContaining('has changed') });
  expect(await contents.locate(at('a.h'))).toMatchObject({ status: 'invalid-input' });
});

test.each([
  ['an include', 'k.cl', '#include "/net/host/a.h"'],
  ['a test for one', 'k.cl', '#if __has_include(</net/host/a.h>)\n#endif'],
  ['a test for a computed one', 'k.cl', '#define H "/net/host/a.h"\n#if __has_include(H)\n#endif'],
  ["one under a compiler's macro", 'k.cl', '#ifdef __SPIR__\n#define H "/net/host/a.h"\n#include H\n#endif'],
  ['an include path', 'k.clpad.json', '{ "version": 1, "sources": ["k.cl"], "options": "-I /net/host" }'],
  ['a source', 'k.clpad.json', '{ "version": 1, "sources": ["k.cl", "/net/host/b.cl"] }'],
])('%s reaches a network share only once the user builds', (_, name, text) => {
  write(name, text);
  fs.rmSync(at('a.h'));
  const wasAsked = () => vi.mocked(fs.statSync).mock.calls.some(([path]) => String(path).startsWith('/net/'));
  vi.mocked(fs.statSync).mockClear();
  const bundle = bundleOf();
  expect(() => takeSnapshot(loadProject({ bundle }), {})).toThrow('network share');
  expect(wasAsked()).toBe(false);
  bundleOf({ explicit: true });
  expect(wasAsked()).toBe(true);
});

test('an include that is a link to a share is not followed on opening, and a loop of links ends', () => {
  // The mock of readlinkSync reads this target as /net/host.
  fs.symlinkSync('/nonexistent/host', at('far'));
  fs.symlinkSync('far/a.h', at('b.h'));
  fs.symlinkSync('loop/x', at('loop'));
  write('k.cl', '#include "b.h"\n#include "loop/a.h"');
  vi.mocked(fs.statSync).mockClear();
  const noteReferred = vi.fn();
  const consent = { mayRead: () => true, ask: async () => false, noteReferred };
  const { problems } = new Bundler(contents, consent).now({ file: at('k.cl') }).bundle;
  expect(problems).toEqual({ [at('b.h')]: expect.stringContaining('network share') });
  expect([...vi.mocked(fs.statSync).mock.calls, ...noteReferred.mock.calls].flat(2)).not.toContain(at('b.h'));
  expect(vi.mocked(fs.lstatSync).mock.calls.join()).not.toContain('/net/');
});

test("a computed include under a compiler's own macro comes from the bundle", () => {
  write('k.cl', `#ifdef __SPIR__\n#define H "${at('a.h')}"\n#include H\n#endif`);
  const [main, header] = takeSnapshot(loadProject({ bundle: bundleOf() }), {}).units[0].headers();
  expect(main.text).toContain(`#include "${header.name}"`);
  expect(header.text).toBe('#define F 2\n');
});

test('a compiler is never left a name that leads out of its own folders', () => {
  write('k.cl', '#include <stdint.h>\n#include "../../none.h"\n#if 0\n#include "\\\\host\\share\\a.h"\n#endif\n');
  const { units, restoreNames } = takeSnapshot(loadProject({ bundle: bundleOf() }), {});
  const [{ text }] = units[0].headers();
  expect(text).not.toMatch(/none|host/);
  expect(text).toContain('<stdint.h>');
  expect(restoreNames(text)).toBe(fs.readFileSync(at('k.cl'), 'utf8'));
});
