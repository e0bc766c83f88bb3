import { bareBuildAndLaunch } from '../bare-driver';
import { type Bench, medians } from '../bench';
import { pyopenclEdit, saxpySource, writeSaxpy } from '../saxpy';
import { openWindow, pressRun, settle, timeEdit, timeToResult } from '../window';

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));

  const edit = () => timeEdit(page, saxpySource()).finally(settle);
  const script = pyopenclEdit(bench);
  const bare = bareBuildAndLaunch(bench);
  const [value, scriptMs, bareMs] = await medians([edit, script ?? (() => NaN), bare ?? (() => NaN)], 9);

  const what = 'End of the typing pause to painted result';
  bench.report({
    what,
    value,
    baseline: script && { name: 'edit_pyopencl.py', value: scriptMs },
    target: { timesFaster: bench.device.type === 'GPU' ? 12 : 4 },
  });
  if (bare) {
    const baseline = { name: "the driver's own build and launch", value: bareMs };
    bench.report({ what, value, baseline, target: { atMostMore: 30 } });
  }
}
