import type { Command } from 'commander';
import type { CheckResult, InstructionCounts } from '../core/check/result';
import { formatBytes, formatCount, plural } from '../core/format';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions } from './job';
import { buildText } from './print/build';
import { launchText, outputText, remarksText } from './print/run';
import { colour, paragraphs, plain, table } from './print/text';
import { runJson } from './report-json';

const shownInstructions = 8;

const countsText = ({ kernel, total, counts }: InstructionCounts) =>
  `${colour.bold(plain(kernel))} executed ${plural(total, 'instruction')}\n` +
  table(
    ['>Count', 'Instruction', '>Moved'],
    counts
      .filter(({ name }, rank) => rank < shownInstructions || /^(load|store) (?!private)/.test(name))
      .map(({ name, count, bytes }) => [formatCount(count), plain(name), bytes ? formatBytes(bytes) : '']),
  );

const coverageText = ({ partial, coverage }: CheckResult) =>
  partial ? colour.yellow(`${plain(coverage)} --full checks all.`) : coverage;

async function check(options: JobOptions & { full?: boolean }, file = ''): Promise<Answer> {
  const report = await openWorkbench().check({ job: jobOf(file, options), full: options.full });
  const { form, run, check: result } = report;
  const matched = Object.keys(run?.buffers ?? {}).filter((name) => run?.buffers[name]?.comparison);
  return {
    outcome: report,
    json: { ...runJson(report), ...result },
    text: () =>
      paragraphs(
        buildText(report),
        form && launchText(form),
        ...(result?.instructions.map(countsText) ?? []),
        outputText(report),
        run && remarksText(run),
        result && coverageText(result),
        report.status === 'ok' &&
          colour.green(`No findings.${matched.length > 0 ? ` As expected: ${plain(matched.join(', '))}.` : ''}`),
      ),
  };
}

export function addCheck(program: Command): void {
  const command = jobCommand(program, 'check', 'run on the emulator, looking for races, bad accesses and more');
  answerWith(command.option('--full', 'check every work-group, however long it takes'), check);
}
