import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { chooseDevice } from '../../core/device/choose';
import { failureOf } from '../../core/outcome';
import { type Bench, clpad } from './bench';
import { cellsOf, type Figure, tableOf } from './figures';

type Cases = Record<string, () => Promise<{ default: (bench: Bench) => Promise<void> }>>;

async function runCases(cases: Cases, names: string[], options: { device?: string; json?: string }) {
  const device = chooseDevice((await clpad('devices')).devices, options.device);
  const setting = `${device.name} (${device.platform}, driver ${device.info.CL_DRIVER_VERSION}); ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)} at the start`;
  const figures: Figure[] = [];
  const report = (figure: Figure) => {
    figures.push(figure);
    console.error(`  ${cellsOf(figure).filter(Boolean).join(' | ')}`);
  };

  for (const name of names) {
    console.error(name);
    const folder = mkdtempSync(join(tmpdir(), 'clpad-bench-'));
    try {
      await (await cases[name]()).default({ device, folder, report });
    } catch (error) {
      console.error(`  ${name} failed:`, error);
      process.exitCode = 1;
    }
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  console.log(`\n${setting}\n\n${tableOf(figures)}`);
  if (options.json) writeFileSync(options.json, JSON.stringify({ setting, figures }, null, 2));
}

export async function main(cases: Cases) {
  const all = Object.keys(cases);
  const command = new Command('npm run bench --')
    .argument('[names...]', `run only the cases with one of these in their name: ${all.join(', ')}`)
    .option('--device <device>', "an index, or part of a device's or platform's name")
    .option('--json <file>', 'also write the figures to a file')
    .parse(process.argv.slice(2), { from: 'user' });
  const names = all.filter((name) => command.args.length === 0 || command.args.some((part) => name.includes(part)));
  if (names.length === 0) command.error(`No case has such a name. The cases are: ${all.join(', ')}`);
  await runCases(cases, names, command.opts()).catch((error) => command.error(failureOf(error).message));
  // A case that failed half-way may have left a window or a worker open.
  process.exit();
}
