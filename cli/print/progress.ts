import type { SingleBar } from 'cli-progress';

/** A bar on stderr, where that is a terminal. */
export async function startProgress(): Promise<Disposable & { show(fraction: number, text: string): void }> {
  let bar: SingleBar | undefined;
  if (process.stderr.isTTY) {
    const { SingleBar, Presets } = (await import('cli-progress')).default;
    bar = new SingleBar(
      { format: '{bar} {text}', barsize: 24, clearOnComplete: true, stream: process.stderr },
      Presets.shades_classic,
    );
    bar.start(1, 0, { text: 'starting' });
  }
  return { show: (fraction, text) => bar?.update(fraction, { text }), [Symbol.dispose]: () => bar?.stop() };
}
