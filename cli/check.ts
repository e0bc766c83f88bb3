import type { Command } from 'commander';
import type { CheckReport, CheckResult, InstructionCounts } from '../core/check/result';
import { formatBytes, formatCount, plural } from '../core/format';
import type { Remark } from '../core/run/report';
import { type Answer, answerWith, asJson, openWorkbench } from './command';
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
  partial ? colour.yellow(`${plain(coverage)} --full checks all.`) : plain(coverage);

function answerText(report: CheckReport): string {
  const { form, run, check, device } = report;
  return paragraphs(
    buildText(report),
    form && launchText(form),
    ...(device?.type === 'Emulator' ? (check?.instructions.map(countsText) ?? []) : []),
    outputText(report),
    run && remarksText(run),
    check && coverageText(check),
  );
}

/** What the emulator added to an answer that has been printed. */
function additionsText({ run }: CheckReport, printed: CheckReport): string {
  const known = new Set(
    [...(printed.run?.findings ?? []), ...(printed.run?.notes ?? [])].map(({ message }) => message),
  );
  const fresh = <Kind extends Remark>(remarks: Kind[]) => remarks.filter(({ message }) => !known.has(message));
  return run ? remarksText({ ...run, findings: fresh(run.findings), notes: fresh(run.notes) }) : '';
}

async function check(options: JobOptions & { full?: boolean }, file = ''): Promise<Answer> {
  let printed: CheckReport | undefined;
  const workbench = openWorkbench((event) => {
    if (event.kind !== 'checked' || asJson) return;
    printed = event.report;
    process.stdout.on('error', () => {}).write(`${answerText(printed)}\n\n`);
  });
  const report = await workbench.check({ job: jobOf(file, options), full: options.full });
  const { run, check: result } = report;
  const matched = Object.keys(run?.buffers ?? {}).filter((name) => run?.buffers[name]?.comparison);
  return {
    outcome: report,
    json: { ...runJson(report), ...result },
    text: () =>
      paragraphs(
        printed ? additionsText(report, printed) : answerText(report),
        report.status === 'ok' &&
          colour.green(`No findings.${matched.length > 0 ? ` As expected: ${plain(matched.join(', '))}.` : ''}`),
      ),
  };
}

export function addCheck(program: Command): void {
  const command = jobCommand(program, 'check', 'check every work-item for races, bad accesses and more');
  answerWith(command.option('--full', 'have the emulator run every work-group too, however long it takes'), check);
}
