// Gets what is missing, then runs every stage, or those named: `npm test -- unit driver`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './bundle-options.mjs';
import { main, say, SetupError } from './setup/commands.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';
import { packageCommand } from './setup/npm-packages.mjs';
import { offScreen, prepareTests } from './setup/prepare.mjs';

/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */
/** @typedef {{ ok: boolean, tally?: Tally }} Result */

/** @param {string} file */
const readReport = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

/**
 * Runs a stage's program. Its output is printed in one piece, since another stage runs beside it.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
async function passes([program = '', ...args], env) {
  const child = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'pipe'] });
  /** @type {Buffer[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  const [code] = await once(child, 'close');
  process.stdout.write(Buffer.concat(output));
  return code === 0;
}

/** @param {string} project @returns {(reportFile: string) => Promise<Result>} */
const vitest = (project) => async (reportFile) => {
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const ok = await passes([...packageCommand('vitest'), 'run', '--project', project, ...reporters]);
  const report = readReport(reportFile);
  return {
    ok,
    tally: report && { passed: report.numPassedTests, failed: report.numFailedTests, skipped: report.numPendingTests },
  };
};

/** @param {string} reportFile @returns {Promise<Result>} */
async function playwright(reportFile) {
  const command = [...packageCommand('@playwright/test', 'playwright'), 'test', '--reporter=list,json'];
  const ok = await passes(offScreen(command), { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile });
  const stats = readReport(reportFile)?.stats;
  return {
    ok,
    tally: stats && { passed: stats.expected + stats.flaky, failed: stats.unexpected, skipped: stats.skipped },
  };
}

/**
 * Two run at once, so the longest come first.
 * @type {Record<string, (reportFile: string) => Promise<Result>>}
 */
const STAGES = {
  driver: vitest('driver'),
  app: playwright,
  unit: vitest('unit'),
  format: async () => ({ ok: await passes([...packageCommand('prettier'), '--check', '--log-level=warn', '.']) }),
  lint: async () => ({ ok: await passes(packageCommand('oxlint')) }),
  types: async () => ({ ok: await passes(packageCommand('typescript', 'tsc')) }),
};

await main(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) throw new SetupError(`There is no stage "${unknown}". Choose from: ${Object.keys(STAGES).join(', ')}.`);
  await prepareTests();
  ensureBuild();

  const reports = mkdtempSync(join(tmpdir(), 'clpad-reports-'));
  const total = { passed: 0, failed: 0, skipped: 0 };
  /** @type {string[]} */
  const summary = [];
  const waiting = Object.entries(STAGES)
    .filter(([name]) => asked.length === 0 || asked.includes(name))
    .values();
  async function takeStages() {
    for (const [name, stage] of waiting) {
      say(`Checking: ${name}`);
      const startMs = performance.now();
      const { ok, tally } = await stage(join(reports, `${name}.json`));
      total.passed += tally?.passed ?? 0;
      total.skipped += tally?.skipped ?? 0;
      // A stage can fail outside any test: a lint error, or a file that does not load.
      total.failed += Math.max(tally?.failed ?? 0, ok ? 0 : 1);
      summary.push(`${name.padEnd(7)}${ok ? 'ok' : 'FAILED'} in ${Math.ceil((performance.now() - startMs) / 1000)} s`);
    }
  }
  await Promise.all([takeStages(), takeStages()]);
  rmSync(reports, { recursive: true });

  console.log(`\n${summary.join('\n')}`);
  console.log(`${total.passed} passed, ${total.failed} failed${total.skipped > 0 ? `, ${total.skipped} skipped` : ''}`);
  if (total.failed > 0) process.exitCode = 1;
});
