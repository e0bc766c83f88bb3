import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { addBench } from './bench';
import { addBuild } from './build';
import { addCheck } from './check';
import { commandLine, finish } from './command';
import { addDebug } from './debug';
import { addDevices } from './devices';
import { addExport } from './export';
import { addOccupancy } from './occupancy';
import { addProfile } from './profile';
import { addRun } from './run';
import { addTune } from './tune';

const program = new Command('clpad')
  .description('Builds, runs, checks, times and tunes OpenCL kernels, with no host code.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError() {} });

for (const add of [
  addDevices,
  addBuild,
  addRun,
  addCheck,
  addDebug,
  addBench,
  addProfile,
  addTune,
  addOccupancy,
  addExport,
])
  add(program);

function refuse(error: unknown): Promise<never> {
  if (!(error instanceof CommanderError)) {
    if (process.env.CLPAD_DEBUG) console.error(error);
    return finish({
      outcome: { status: 'crashed', message: `CLPad met a fault of its own. Please report it: ${String(error)}` },
    });
  }
  if (error.exitCode === 0) process.exit(0);
  const cause =
    error.code === 'commander.help' ? 'Name a command' : error.message.replace(/^error: |\.$/g, '').replace('\n', ' ');
  return finish({ outcome: { status: 'invalid-input', message: `${cause}. See clpad --help.` } });
}

program.parseAsync(commandLine, { from: 'user' }).catch(refuse);
