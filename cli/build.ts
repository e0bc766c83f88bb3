import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Job } from '../core/contract/job';
import type { Analysis, AssemblyFormat } from '../core/contract/nvidia';
import type { ProjectService, SavedProgram } from '../core/contract/project';
import type { ProgramFormat } from '../core/contract/workbench';
import { formatBytes } from '../core/format';
import { sassCaveat } from '../core/nvidia/assembler';
import { Refusal } from '../core/outcome';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions, targetOf } from './job';
import { buildText, resourcesText, signaturesText } from './print/build';
import { adviceText, occupancyJson, occupancyText } from './print/nvidia';
import { remarksText } from './print/run';
import { paragraphs, plain, shortPath } from './print/text';
import { reportJson } from './report-json';

interface BuildOptions extends JobOptions {
  target?: string;
  emit?: ProgramFormat | AssemblyFormat;
  output?: string;
  lineInfo?: boolean;
  log?: boolean;
}

type Saved = Pick<SavedProgram, 'path' | 'sizeBytes'> & Partial<Pick<SavedProgram, 'padFile' | 'note'>>;

const savedText = ({ path, sizeBytes, padFile, note }: Saved) =>
  `Saved ${shortPath(path)} (${formatBytes(sizeBytes)})${padFile ? ` and ${shortPath(padFile)}` : ''}.${note ? `\n${plain(note)}` : ''}`;

function buildOrSave(
  workbench: ProjectService,
  job: Job,
  options: BuildOptions,
): Promise<Analysis & { saved?: Saved }> {
  const { emit, output, lineInfo } = options;
  const arch = targetOf(options);
  if (!emit !== !output) throw new Refusal('--emit and --output go together, such as --emit ptx --output k.ptx.');
  if (lineInfo && !emit) throw new Refusal('--line-info applies to a saved file. Add --emit and --output.');
  if (!emit || !output) return workbench.analyse({ job, arch, wants: ['advice'] });
  const path = resolve(output);
  if (emit !== 'sass' && emit !== 'cubin' && !arch && !lineInfo)
    return workbench.saveProgram({ job, format: emit, path });
  if (emit === 'library')
    throw new Refusal('A library comes from a driver, as it is. Leave out --target and --line-info.');
  // The driver's binary is its PTX.
  const format = emit !== 'binary' ? emit : arch ? 'cubin' : 'ptx';
  return workbench.saveAssembly({ job, arch, format, lineInfo, path });
}

async function build(options: BuildOptions, file = ''): Promise<Answer> {
  const job = jobOf(file, options);
  const workbench = openWorkbench();
  const report = await buildOrSave(workbench, job, options);
  const { build: built, saved, advice = [] } = report;
  // A launch that cannot run does not fail a build, but a name that matches nothing is a mistake in the command.
  const isChosen = (options.kernel ?? options.launch) !== undefined;
  const refusedChoice = isChosen && report.form?.steps.length === 0 ? report.launchProblem : undefined;
  const isToolkits = options.emit === 'sass' || options.emit === 'cubin';
  return {
    outcome: refusedChoice ?? report,
    json: { ...reportJson(report), occupancy: occupancyJson(report), advice: built?.nvidia && advice, saved },
    text: () =>
      paragraphs(
        buildText(report),
        report.portability && remarksText(report.portability),
        options.log && plain(built?.log.trim() ?? ''),
        built?.succeeded && signaturesText(built),
        built && resourcesText(built.kernels),
        occupancyText(report),
        adviceText(advice),
        saved && savedText(saved),
        saved && isToolkits && built?.nvidia && sassCaveat(built.nvidia.compiler),
      ),
  };
}

export function addBuild(program: Command): void {
  const command = jobCommand(program, 'build', 'build without running')
    .option('--target <sm_XX>', 'build for an NVIDIA architecture with clang and ptxas; needs no GPU')
    .addOption(new Option('--emit <form>', 'save the program').choices(['ptx', 'sass', 'cubin', 'binary', 'library']))
    .option('--output <path>', 'where --emit writes')
    .option('--line-info', 'put source paths and lines in saved PTX, SASS or a cubin')
    .option('--log', "print the compiler's whole log");
  answerWith(command, build);
}
