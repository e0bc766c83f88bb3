import { type Bench, clpad, medianMs } from '../bench';
import { saxpySource, writeSaxpy } from '../saxpy';
import { expectRan, openWindow, pressRun, settle, timeToResult } from '../window';

export default async function (bench: Bench) {
  const source = saxpySource('factor').replace('float *y', 'float *y, float factor');
  const file = writeSaxpy(bench, source, { vars: { factor: 1 } });
  const { events } = await clpad('run', file, '--device', String(bench.device.index));
  const kernelMs = events.find(({ kind }: { kind: string }) => kind === 'kernel').durationNs / 1e6;

  await using window = await openWindow(bench, [file]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));
  const field = page.getByRole('textbox', { name: 'Variable factor', exact: true });
  const value = await medianMs(async (round) => {
    await settle();
    await field.fill(String(round + 2));
    const elapsedMs = await timeToResult(page, () => field.press('Enter'));
    await expectRan(page);
    return elapsedMs;
  }, 9);

  bench.report({
    what: 'A scalar changed, to painted result',
    value,
    baseline: { name: "the kernel's own time", value: kernelMs },
    target: { atMostMore: 20 },
  });
}
