// Feeds damaged input to the readers that we wrote, and keeps each input that crashes one or holds it up.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createContext, Script } from 'node:vm';
import { Refusal } from '../../core/outcome';
import { mutate, randomFrom } from './mutate';
import { type Target, targets } from './targets';

/** Processor time, so that a busy machine does not count. An input is at most 200 kB. */
const slowMs = 3000;
const hangMs = 15_000;

const [script, context] = [new Script('read()'), createContext()];

function faultOn(target: Target, bytes: Buffer): string | undefined {
  const before = process.cpuUsage();
  try {
    // Only a script's time limit can interrupt a loop or a regular expression.
    context.read = () => target.read(bytes);
    script.runInContext(context, { timeout: hangMs });
  } catch (error) {
    if (!(error instanceof Refusal)) return String(error.stack).split('\n').slice(0, 3).join(' ').replace(/\s+/g, ' ');
  }
  return process.cpuUsage(before).user > slowMs * 1000 ? 'slow' : undefined;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '20' },
    seed: { type: 'string', default: String(Date.now() % 1e9) },
    replay: { type: 'string' },
  },
});
const folder = join(__dirname, 'fuzz-failures');

for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) {
  const target = targets[name];
  if (!target) throw new Error(`There is no target ${name}. The targets are: ${Object.keys(targets).join(', ')}.`);
  if (values.replay) {
    target.read(readFileSync(values.replay));
    continue;
  }
  const random = randomFrom(Number(values.seed));
  const faults = new Set<string>();
  let rounds = 0;
  for (const endMs = Date.now() + 1000 * Number(values.seconds); Date.now() < endMs; rounds++) {
    const bytes = mutate(target.samples, target.words, random);
    const fault = faultOn(target, bytes);
    if (!fault || faults.has(fault)) continue;
    faults.add(fault);
    const file = join(folder, `${name}-${values.seed}-${rounds}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, bytes);
    console.log(`  ${file}: ${fault}`);
    process.exitCode = 1;
  }
  console.log(`${name}: ${rounds} inputs from seed ${values.seed}, ${faults.size} faults`);
}
