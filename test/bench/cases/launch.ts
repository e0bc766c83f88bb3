import { join } from 'node:path';
import { type Bench, medians } from '../bench';
import { writeSaxpy } from '../saxpy';
import { openEmptyWindow, openWindow } from '../window';

export default async function (bench: Bench) {
  const file = writeSaxpy(bench);
  const options = (name: string) => ({ quietMs: 2000, dataDir: join(bench.folder, name) });
  const app = async () => {
    await using window = await openWindow(bench, [file], options('app-data'));
    return await window.timeToMark('editable');
  };
  const empty = async () => {
    await using window = await openEmptyWindow(bench, options('empty-data'));
    return await window.timeToMark('painted');
  };
  const [value, emptyMs] = await medians([app, empty], 9);
  bench.report({
    what: 'Launch to an editable window',
    value,
    baseline: { name: 'an empty Electron window', value: emptyMs },
    target: { atMostTimes: 2 },
  });
}
