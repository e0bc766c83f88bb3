import { bareBuildAndLaunch } from '../bare-driver';
import { type Bench, medians } from '../bench';
import { pyopenclEdit, saxpySource, writeSaxpy } from '../saxpy';
import { openWindow, pressRun, settle, timeEdit, timeRun, timeToResult } from '../window';

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));

  const edit = () => timeEdit(page, saxpySource()).finally(settle);
  const runNewCode = () => timeRun(page, saxpySource());
  const script = pyopenclEdit(bench);
  const bare = bareBuildAndLaunch(bench);
  const absent = () => NaN;
  const [editMs, runMs, scriptMs, bareMs] = await medians([edit, runNewCode, script ?? absent, bare ?? absent], 7);

  for (const [what, value] of [
    ['End of the typing pause to painted result', editMs],
    ['Run on new code, with the whole build, to painted result', runMs],
  ] as const) {
    bench.report({
      what,
      value,
      baseline: script && { name: 'edit_pyopencl.py', value: scriptMs },
      target: value === editMs ? { timesFaster: bench.device.type === 'GPU' ? 12 : 4 } : undefined,
    });
    if (!bare) continue;
    const baseline = { name: "the driver's own build and launch", value: bareMs };
    bench.report({ what, value, baseline, target: { atMostMore: 30 } });
  }
}
