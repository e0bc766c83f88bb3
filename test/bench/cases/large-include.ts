import { join } from 'node:path';
import { createLocalService } from '../../../native-bridge/local-service';
import { Bundler } from '../../../native-bridge/project/bundle/bundler';
import { LocalContents } from '../../../native-bridge/project/contents';
import { loadProject } from '../../../native-bridge/common/program/project';
import { takeSnapshot } from '../../../native-bridge/common/program/snapshot';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { type Bench, medianMs, root, writeFile } from '../bench';

/** Ten lines: a macro, a struct, and a function with a conditional. */
const block = (n: number) => `#define ROUND_${n}(a, b) (rotate((a) + ${n}u, 7u) ^ (b))
typedef struct { uint key[4]; float4 sum; } State${n};
static uint mix${n}(global State${n} *state, uint x) {
#if ${n} % 2
  x = ROUND_${n}(x, state->key[0]);
#else
  x += state->key[1] * ${n}u;
#endif
  return x ^ state->key[x & 3];
}
`;

export default async function (bench: Bench) {
  writeFile(bench, 'large.h', Array.from({ length: 7500 }, (_, n) => block(n)).join(''));
  const file = writeFile(bench, 'k.cl', '');
  const edited = (include: string, round: number) => ({
    file,
    unsaved: { [file]: `${include}\nkernel void k(global float *out) {\n  out[${round}] = mi\n}\n` },
  });

  const bundler = new Bundler(new LocalContents());
  const modelMs = (include: string) =>
    medianMs(async (round) => {
      const model = await loadModel(
        takeSnapshot(loadProject(bundler.now(edited(include, round))), {}).units.map(({ input }) => input),
      );
      return model.units[0].functions.at(-1)?.body;
    }, 15);
  bench.report({ what: 'Source model after an edit, small kernel', value: await modelMs(''), target: { atMost: 5 } });
  bench.report({ what: 'Source model after an edit, 75,000-line include', value: await modelMs('#include "large.h"') });

  const service = createLocalService({ distDir: join(root, 'dist'), dataDir: bench.folder, isLongLived: true });
  const complete = (include: string) => (round: number) =>
    service.completeAt({ job: edited(include, round), file, line: 3, column: 14 });
  try {
    bench.report({ what: 'Completion, small kernel', value: await medianMs(complete(''), 15) });
    const startMs = performance.now();
    await complete('#include "large.h"')(0);
    bench.report({ what: 'First completion, 75,000-line include', value: performance.now() - startMs });
    bench.report({
      what: 'Completion after an edit, 75,000-line include',
      value: await medianMs(complete('#include "large.h"'), 15),
      target: { atMost: 100 },
    });
  } finally {
    await service.dispose();
  }
}
