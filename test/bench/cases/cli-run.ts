import { type Bench, clpad, medians } from '../bench';
import { pyopenclEdit, writeSaxpy } from '../saxpy';

export default async function (bench: Bench) {
  const script = pyopenclEdit(bench);
  const run = () => clpad('run', writeSaxpy(bench), '--device', String(bench.device.index));
  const [value, scriptMs] = await medians(script ? [run, script] : [run], 15);
  bench.report({
    what: '`clpad run`, a whole process, new code',
    value,
    baseline: script && { name: 'edit_pyopencl.py', value: scriptMs },
    target: { timesFaster: bench.device.type === 'GPU' ? 2 : 1 },
  });
}
