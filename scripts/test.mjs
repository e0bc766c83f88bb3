// Gets what is missing, then runs every stage, or those named: `npm test -- unit driver`.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main, say, SetupError, succeeds } from './setup/commands.mjs';
import { ensureBuild } from './setup/fresh-build.mjs';
import { packageCommand } from './setup/npm-packages.mjs';
import { offScreen, prepareTests } from './setup/prepare.mjs';

/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */
/** @typedef {{ ok: boolean, tally?: Tally }} Result */

/** @param {string} file */
const readReport = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

/** @param {string} project @returns {(reportFile: string) => Result} */
const vitest = (project) => (reportFile) => {
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const ok = succeeds([...packageCommand('vitest'), 'run', '--project', project, ...reporters]);
  const report = readReport(reportFile);
  return {
    ok,
    tally: report && { passed: report.numPassedTests, failed: report.numFailedTests, skipped: report.numPendingTests },
  };
};

/** @param {string} reportFile @returns {Result} */
function playwright(reportFile) {
  const command = [...packageCommand('@playwright/test', 'playwright'), 'test', '--reporter=list,json'];
  const ok = succeeds(offScreen(command), { env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile } });
  const stats = readReport(reportFile)?.stats;
  return {
    ok,
    tally: stats && { passed: stats.expected + stats.flaky, failed: stats.unexpected, skipped: stats.skipped },
  };
}

/** @type {Record<string, (reportFile: string) => Result>} */
const STAGES = {
  format: () => ({ ok: succeeds([...packageCommand('prettier'), '--check', '--log-level=warn', '.']) }),
  lint: () => ({ ok: succeeds(packageCommand('oxlint')) }),
  types: () => ({ ok: succeeds(packageCommand('typescript', 'tsc')) }),
  unit: vitest('unit'),
  driver: vitest('driver'),
  app: playwright,
};

await main(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) throw new SetupError(`There is no stage "${unknown}". Choose from: ${Object.keys(STAGES).join(', ')}.`);
  await prepareTests();
  ensureBuild();

  const reports = mkdtempSync(join(tmpdir(), 'clpad-reports-'));
  const total = { passed: 0, failed: 0, skipped: 0 };
  const summary = [];
  for (const [name, stage] of Object.entries(STAGES)) {
    if (asked.length > 0 && !asked.includes(name)) continue;
    say(`Checking: ${name}`);
    const startMs = performance.now();
    const { ok, tally } = stage(join(reports, `${name}.json`));
    total.passed += tally?.passed ?? 0;
    total.skipped += tally?.skipped ?? 0;
    // A stage can fail outside any test: a lint error, or a file that does not load.
    total.failed += Math.max(tally?.failed ?? 0, ok ? 0 : 1);
    summary.push(`${name.padEnd(7)}${ok ? 'ok' : 'FAILED'} in ${Math.ceil((performance.now() - startMs) / 1000)} s`);
  }
  rmSync(reports, { recursive: true });

  console.log(`\n${summary.join('\n')}`);
  console.log(`${total.passed} passed, ${total.failed} failed${total.skipped > 0 ? `, ${total.skipped} skipped` : ''}`);
  if (total.failed > 0) process.exitCode = 1;
});
