import { join } from 'node:path';
import { type Bench, clpad, hasProgram, medianMs, root } from '../bench';

export default async function (bench: Bench) {
  if (!hasProgram('oclgrind')) return;
  for (const name of ['vector-add', 'heat', 'matmul-naive']) {
    const file = join(root, 'assets', 'examples', name, `${name}.cl`);
    bench.report({
      what: `\`clpad check\` of the ${name} example, a whole process`,
      value: await medianMs(() => clpad('check', file), 3),
    });
  }
}
