import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { ProgramFormat, SavedProgram } from '../core/contract/workbench';
import { formatBytes } from '../core/format';
import { Refusal } from '../core/outcome';
import type { Report } from '../core/run/report';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions } from './job';
import { buildText, resourcesText, signaturesText } from './print/build';
import { paragraphs, plain, shortPath } from './print/text';
import { reportJson } from './report-json';

interface BuildOptions extends JobOptions {
  emit?: ProgramFormat;
  output?: string;
  log?: boolean;
}

const savedText = ({ path, sizeBytes, padFile, note }: SavedProgram) =>
  `Saved ${shortPath(path)} (${formatBytes(sizeBytes)}) and ${shortPath(padFile)}.${note ? `\n${plain(note)}` : ''}`;

async function build(options: BuildOptions, file = ''): Promise<Answer> {
  const { emit, output } = options;
  if (!emit !== !output) throw new Refusal('--emit and --output go together, such as --emit ptx --output k.ptx.');
  const job = jobOf(file, options);
  const report: Report & { saved?: SavedProgram } =
    emit && output
      ? await openWorkbench().saveProgram({ job, format: emit, path: resolve(output) })
      : await openWorkbench().build(job);
  const { build: built, saved } = report;
  return {
    outcome: report,
    json: { ...reportJson(report), saved },
    text: () =>
      paragraphs(
        buildText(report),
        options.log && plain(built?.log.trim() ?? ''),
        built?.succeeded && signaturesText(built),
        built && resourcesText(built.kernels),
        saved && savedText(saved),
      ),
  };
}

export function addBuild(program: Command): void {
  const command = jobCommand(program, 'build', 'build without running')
    .addOption(new Option('--emit <form>', 'save the program').choices(['ptx', 'binary', 'library']))
    .option('--output <path>', 'where --emit writes')
    .option('--log', "print the compiler's whole log");
  answerWith(command, build);
}
