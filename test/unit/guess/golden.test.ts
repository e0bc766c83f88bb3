// After a change to the guesser, run this file with `--update`, and read the diff of golden-launches.txt.
import { expect, test } from 'vitest';
import { givenKernels, givenLaunches } from './given-kernels';
import { cases } from './kernels';
import { launchFor, sourceOf } from './support';

const compact = (value: unknown) => JSON.stringify(value).replaceAll('"', '');

async function describeLaunch([name, known]: [string, object]): Promise<string> {
  const { args, ...ranges } = await launchFor(sourceOf(name), known);
  const lines = [
    ...Object.entries(ranges).map(([key, value]) => `${key} ${compact(value)}`),
    ...Object.entries(args).map(([arg, { kind, value, shape, ...rest }]: any) =>
      kind === 'value' ? `${arg} = ${compact(value)}` : `${arg}${compact(shape)} ${compact(rest)}`,
    ),
  ];
  return `${name} ${compact(known)}\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

test('every kernel gets its golden launch', async () => {
  const untouched = Object.keys({ ...cases, ...givenKernels }).map((name): [string, object] => [name, {}]);
  const launches = await Promise.all([...untouched, ...givenLaunches].map(describeLaunch));
  await expect(launches.join('\n')).toMatchFileSnapshot('golden-launches.txt');
});
