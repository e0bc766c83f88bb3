import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageCommand } from '../../../scripts/setup/npm-packages.mjs';

const banned = [
  ['core/a', '../../native-bridge/x'],
  ['core/a/b', '../../../renderer/x/y'],
  ['core', 'node:fs'],
  ['core', 'node:fs/promises'],
  ['core', 'fs'],
  ['native-bridge/worker', 'koffi'],
  ['native-bridge/worker', '../../cli/x'],
  ['native-bridge/opencl', 'electron'],
  ['native-bridge/opencl', '../worker/x'],
  ['native-bridge/cuda', '../worker/x'],
  ['native-bridge/workbench', '../cuda/x'],
  ['cli', '../native-bridge/cuda/x'],
  ['native-bridge/common/a', '../../project/x'],
  ['native-bridge/project', '../workbench/x'],
  ['native-bridge/project/a', '../../opencl/x'],
  ['native-bridge/workbench', '../project/x'],
  ['native-bridge/workbench/a', '../../worker/x/y'],
  ['native-bridge/worker', '../workbench/x'],
  ['native-bridge/worker/a', '../../project/x'],
  ['cli', '../native-bridge/worker/x'],
  ['electron', '../renderer/x'],
  ['electron', '../native-bridge/opencl/x'],
  ['cli', '../electron/x'],
  ['cli', '../native-bridge/opencl/x'],
  ['renderer/a', '../../native-bridge/x/y'],
  ['renderer/editor', '../session/x'],
  ['renderer/editor', '../api'],
  ['renderer', 'node:path'],
  ['renderer', 'node:fs/promises'],
];
const allowed = [
  ['native-bridge/opencl', 'koffi'],
  ['native-bridge/cuda', 'koffi'],
  ['native-bridge/workbench', '../common/protocol/worker'],
  ['renderer/a', '../../core/x'],
  ['cli', '../native-bridge/workbench/workbench'],
];

const folder = mkdtempSync(join(tmpdir(), 'clpad-layers-'));
const fileFor = ([place, imported]: string[]) => `${place}/${imported.replace(/\W/g, '_')}.ts`;
let diagnostics: { filename: string; code: string }[];
const rulesBrokenBy = (file: string) => diagnostics.filter((each) => each.filename === file).map((each) => each.code);

function write(file: string, text: string) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), text);
}

beforeAll(() => {
  write('.oxlintrc.json', JSON.stringify({ ...JSON.parse(readFileSync('.oxlintrc.json', 'utf8')), options: {} }));
  for (const row of [...banned, ...allowed]) write(fileFor(row), `export { x } from '${row[1]}';`);
  write('core/hen.ts', "import { egg } from './egg'; export const hen = () => egg;");
  write('core/egg.ts', "import { hen } from './hen'; export const egg = () => hen;");
  const [node, oxlint] = packageCommand('oxlint');
  ({ diagnostics } = JSON.parse(spawnSync(node, [oxlint, '--format=json'], { cwd: folder, encoding: 'utf8' }).stdout));
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(banned)('%s may not import %s', (...row) => expect(rulesBrokenBy(fileFor(row))).not.toEqual([]));

test.each(allowed)('%s may import %s', (...row) => expect(rulesBrokenBy(fileFor(row))).toEqual([]));

test('an import cycle is an error', () => expect(rulesBrokenBy('core/hen.ts')).toEqual(['import(no-cycle)']));
