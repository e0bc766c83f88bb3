import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { expressionText } from '../../core/source/print/print';
import { createLocalService } from '../../native-bridge/local-service';
import { sourcesIn } from '../real-kernels';
import { compareWithCompiler, placeOf } from './compare';

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { device: { type: 'string' }, kernels: { type: 'string', default: 'Infinity' } },
  });
  if (positionals.length === 0)
    throw new Error('Usage: npm run compare-front-end -- FOLDER... [--device NAME] [--kernels N]');
  const files = sourcesIn(positionals);
  // On one thread, a kernel with a race still gives the same result every time.
  process.env.POCL_MAX_PTHREAD_COUNT ??= '1';
  const dataDir = mkdtempSync(join(tmpdir(), 'clpad-front-end-'));
  const service = createLocalService({ distDir: join(__dirname, '..'), dataDir });
  const totals = {
    built: 0,
    unbuilt: 0,
    typed: 0,
    constants: 0,
    untyped: 0,
    unknown: 0,
    same: 0,
    skipped: 0,
    disagreements: 0,
  };
  for (const file of files) {
    const job = { file, device: values.device, explicit: true, timeoutSeconds: 60 };
    const result = await compareWithCompiler(service, job, Number(values.kernels));
    const { unbuilt, untyped, unknown, disagreements } = result;
    console.log(
      unbuilt ? `${file}: does not build: ${unbuilt}` : `${file}: ${result.typed} types, ${result.same} kernels`,
    );
    for (const node of untyped.slice(-3))
      console.log(`  no type: ${placeOf(node.position)}: ${expressionText(node).slice(0, 80)}`);
    for (const node of unknown) console.log(`  not represented: ${placeOf(node.position)}: ${node.what}`);
    for (const text of disagreements) console.log(`  DISAGREES: ${text}`);
    totals[unbuilt ? 'unbuilt' : 'built']++;
    for (const key of ['typed', 'constants', 'same', 'skipped']) totals[key] += result[key];
    for (const key of ['untyped', 'unknown', 'disagreements']) totals[key] += result[key].length;
  }
  await service.dispose();
  rmSync(dataDir, { recursive: true, force: true });
  console.table(totals);
  if (totals.disagreements > 0) process.exitCode = 1;
}

void main();
