import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { byLine, totalOf } from '../../../core/counters/activity';
import { collectOptions, type CounterSet, ncuFailure, pages } from '../../../core/counters/ncu';
import { readFigures, readInstructions, readOrigins } from '../../../core/counters/ncu-csv';
import type { StepCounters } from '../../../core/counters/result';
import { type Failure, Refusal } from '../../../core/outcome';
import { runTool } from '../../common/process/tools';
import type { StagedRun } from '../../common/protocol/counters';

/** The locale would change how numbers are printed. */
const environment = { ELECTRON_RUN_AS_NODE: '1', NODE_EXTRA_CA_CERTS: undefined, LC_ALL: 'C' };

const unexplained = (output: string): Failure => ({
  status: 'unavailable',
  message: `ncu measured nothing. Check that it profiles a CUDA program here. It said: ${output.trim().split('\n').at(-1)?.slice(0, 300) || 'nothing'}`,
});

/** Nsight Compute's command line, at work in one scratch folder. */
export class Ncu {
  readonly reportPath: string;

  constructor(
    private readonly program: string,
    private readonly folder: string,
  ) {
    this.reportPath = join(folder, 'report.ncu-rep');
  }

  /** Has the launcher make the run, and leaves the report. */
  async collect(launcher: string, staged: StagedRun, set: CounterSet, signal: AbortSignal): Promise<void> {
    const args = [...collectOptions(set, basename(this.reportPath)), process.execPath, launcher, staged.runPath];
    const { succeeded, output } = await this.run(args, signal);
    const ofLauncher: Failure | undefined = existsSync(staged.failurePath)
      ? JSON.parse(readFileSync(staged.failurePath, 'utf8'))
      : undefined;
    if (succeeded && !ofLauncher && existsSync(this.reportPath)) return;
    throw Refusal.of(ncuFailure(output) ?? ofLauncher ?? unexplained(output));
  }

  async read({ steps, sources }: Pick<StagedRun, 'steps' | 'sources'>, signal: AbortSignal): Promise<StepCounters[]> {
    const print = async (page: string[]) => {
      const { succeeded, output } = await this.run(['--import', this.reportPath, '--csv', ...page], signal);
      // A program with no line information has no page of source.
      if (succeeded || page === pages.origins) return output;
      throw Refusal.of(ncuFailure(output) ?? unexplained(output));
    };
    const [raw, sass, lines] = await Promise.all([
      print(pages.figures),
      print(pages.instructions),
      print(pages.origins),
    ]);
    // ncu may spell the scratch folder's own path in another way.
    const nameOf = (copy: string) => join(basename(dirname(copy)), basename(copy));
    const originals = new Map(sources.map(([copy, original]) => [nameOf(copy), original]));
    const figures = readFigures(raw);
    const listings = readInstructions(
      sass,
      steps.map(({ kernel }) => kernel),
      readOrigins(lines, (copy) => originals.get(nameOf(copy))),
    );
    if (figures.length !== steps.length || !listings)
      throw new Refusal(
        'ncu did not report each launch. Remove any filter from its config.ncu-cfg, or install a newer ncu.',
        { status: 'unavailable' },
      );
    return steps.map((step, index) => {
      const instructions = listings[index] ?? [];
      return { ...step, ...figures[index], total: totalOf(instructions), lines: byLine(instructions), instructions };
    });
  }

  private async run(args: string[], signal: AbortSignal) {
    const { folder, program } = this;
    const { succeeded, stdout, stderr } = await runTool(program, args, {
      folder,
      signal,
      environment,
      hasChildren: true,
    });
    return { succeeded, output: `${stdout}\n${stderr}` };
  }
}
