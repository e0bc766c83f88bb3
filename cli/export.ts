import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { type HostKind, hostKinds } from '../core/contract/export';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions } from './job';
import { buildText } from './print/build';
import { launchText } from './print/run';
import { colour, paragraphs, shortPath } from './print/text';
import { reportJson } from './report-json';

async function exportHost(options: JobOptions & { host: HostKind; output: string }, file = ''): Promise<Answer> {
  const path = resolve(options.output);
  const report = await openWorkbench().exportHost({ job: jobOf(file, options), host: options.host, path });
  const { form, exported } = report;
  return {
    outcome: report,
    json: { ...reportJson(report), exported },
    text: () =>
      paragraphs(
        buildText(report),
        form && launchText(form),
        exported && [`Wrote to ${shortPath(path) || '.'}:`, ...exported.files].join('\n  '),
        exported && `To run it there: ${colour.bold(exported.command)}`,
      ),
  };
}

export function addExport(program: Command): void {
  const command = jobCommand(program, 'export', 'write a host program, with its sources and data')
    .addOption(new Option('--host <language>', 'main.c or main.py').choices(hostKinds).makeOptionMandatory())
    .requiredOption('--output <folder>', 'where to write');
  answerWith(command, exportHost);
}
