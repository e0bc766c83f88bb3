import type { Command } from 'commander';
import { type Fix, Refusal } from '../core/outcome';
import { type StepProfile, type WarpWidth, warpWidths } from '../core/profile/result';
import type { RemedyTrial } from '../core/profile/trial';
import { type Answer, answerWith, openWorkbench } from './command';
import { type CounterOptions, readCounters } from './counters';
import { jobCommand, jobOf, type JobOptions } from './job';
import { buildText } from './print/build';
import { profileText, type Trials } from './print/profile';
import { launchText, remarksText } from './print/run';
import { paragraphs } from './print/text';
import { reportJson } from './report-json';

interface ProfileOptions extends JobOptions, CounterOptions {
  warp?: string;
  full?: boolean;
  try?: boolean;
}

function warpWidthOf({ warp = '32' }: ProfileOptions): WarpWidth {
  const width = warpWidths.find((each) => String(each) === warp);
  if (!width) throw new Refusal(`--warp takes ${warpWidths.join(' or ')}, not "${warp}".`);
  return width;
}

const stepJson = (step: StepProfile, trials: Trials) => ({
  ...step,
  advice: step.advice.map((advice) => ({
    ...advice,
    fixes: advice.fixes.map((fix) => ({
      ...fix,
      trial: trials.has(fix) ? { ...trials.get(fix), profile: undefined } : undefined,
    })),
  })),
});

async function profile(options: ProfileOptions, file = ''): Promise<Answer> {
  const [job, warpWidth] = [jobOf(file, options), warpWidthOf(options)];
  const workbench = openWorkbench();
  const report = await workbench.profile({ job, warpWidth, full: options.full });
  const { form, run, profile: counted } = report;
  const { steps = [], findings = [], notes = [], ...about } = counted ?? {};

  const trials = new Map<Fix, RemedyTrial>();
  const byEdits = new Map<string, RemedyTrial>();
  for (const fix of options.try ? steps.flatMap(({ advice }) => advice.flatMap(({ fixes }) => fixes)) : []) {
    const trial = byEdits.get(JSON.stringify(fix)) ?? (await workbench.tryRemedy({ job, fix, warpWidth }));
    if (trial.status === 'cancelled') return { outcome: trial };
    byEdits.set(JSON.stringify(fix), trial);
    trials.set(fix, trial);
  }

  const counters = await readCounters(job, options, report);

  const remarks = { findings: [...findings, ...(run?.findings ?? [])], notes: [...notes, ...(run?.notes ?? [])] };
  return {
    outcome: counters?.failure ?? report,
    json: {
      ...reportJson(report),
      ...(counted && remarks),
      ...about,
      steps: steps.map((step) => stepJson(step, trials)),
      counters: counters?.json,
    },
    text: () =>
      paragraphs(
        buildText(report),
        form && launchText(form),
        counted && profileText(counted, trials),
        counted && remarksText(remarks),
        counters?.text,
      ),
  };
}

export function addProfile(program: Command): void {
  const command = jobCommand(program, 'profile', 'say what each line costs, and why')
    .option('--warp <lanes>', 'the width of a warp: 32 or 64 (default: 32)')
    .option('--full', 'count all of a large launch, and sample nothing')
    .option('--try', 'time each mechanical remedy on a copy, and compare its output')
    .option('--counters', "also read an NVIDIA GPU's own counters, with Nsight Compute's ncu")
    .option('--save-report <path>', 'read them all, and save an .ncu-rep file for Nsight Compute');
  answerWith(command, profile);
}
