import { type Bench, clpad, exec, hasProgram, medians } from '../bench';

export default async function ({ report }: Bench) {
  const clinfo = hasProgram('clinfo') ? () => exec('clinfo', ['--raw']) : undefined;
  const list = () => clpad('devices');
  const [value, clinfoMs] = await medians(clinfo ? [list, clinfo] : [list]);
  report({
    what: '`clpad devices`, with every property',
    value,
    baseline: clinfo && { name: 'clinfo --raw', value: clinfoMs },
  });
}
