import { type Bench, medians } from '../bench';
import { saxpySource, writeSaxpy } from '../saxpy';
import { idle, openWindow, press, pressRun, replaceText, settle, timeRun, timeToResult } from '../window';

const ENDLESS = saxpySource().replace('y[i] =', 'while (((volatile __global float *)y)[0] >= 0) {}\n  y[i] =');

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));

  const ordinary = () => timeRun(page, saxpySource());
  // Live is off while the new kernel is pasted, so that Stop ends the endless one and the edit does not.
  const afterStop = async () => {
    await replaceText(page, ENDLESS);
    await settle();
    await settle();
    return timeRun(page, saxpySource(), () => press(page, 'Stop').then(() => idle(page)));
  };
  const [value, ordinaryMs] = await medians([afterStop, ordinary], 5);

  bench.report({
    what: "Run straight after Stop, to a new kernel's painted result",
    value,
    baseline: { name: 'Run on new code with no Stop', value: ordinaryMs },
    target: { atMostMore: 100 },
  });
}
