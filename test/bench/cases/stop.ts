import { type Bench, medians } from '../bench';
import { saxpySource, writeSaxpy } from '../saxpy';
import { expectRan, idle, openWindow, press, pressRun, replaceText, settle, timeEdit, timeToResult } from '../window';

const ENDLESS = saxpySource().replace('y[i] =', 'while (((volatile __global float *)y)[0] >= 0) {}\n  y[i] =');

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));

  const edit = () => timeEdit(page, saxpySource()).finally(settle);
  // Live is off while the new kernel is pasted, so that Stop ends the endless one and the edit does not.
  const afterStop = async () => {
    await replaceText(page, ENDLESS);
    await settle();
    await settle();
    await page.getByRole('switch', { name: 'Live' }).click();
    await replaceText(page, saxpySource());
    await press(page, 'Stop');
    await idle(page);
    const elapsedMs = await timeToResult(page, () => pressRun(page));
    await expectRan(page);
    await page.getByRole('switch', { name: 'Live' }).click();
    await settle();
    return elapsedMs;
  };
  const [value, editMs] = await medians([afterStop, edit], 5);

  bench.report({
    what: "Run straight after Stop, to a new kernel's painted result",
    value,
    baseline: { name: 'an ordinary edit', value: editMs },
    target: { atMostMore: 100 },
  });
}
