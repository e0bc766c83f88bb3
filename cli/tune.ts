import { resolve } from 'node:path';
import type { Command } from 'commander';
import { attempt, Refusal } from '../core/outcome';
import { extensionOf, padSuffix } from '../core/pad/names';
import { saveFile } from '../native-bridge/common/files/save';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions, positiveNumber, repeated } from './job';
import { buildText } from './print/build';
import { startProgress } from './print/progress';
import { paragraphs, shortPath } from './print/text';
import { reportJson } from './report-json';

interface TuneOptions extends JobOptions {
  budget?: string[];
  resume?: boolean;
  export?: string[];
  rtol?: string;
  atol?: string;
  workers?: string;
  all?: boolean;
}

function exportPath(path: string, tunedFile: string): string {
  if (!['csv', 'json'].includes(extensionOf(path)))
    throw new Refusal(`--export takes a name that ends in .csv or .json, not "${path}".`);
  if (path.toLowerCase().endsWith(padSuffix) || resolve(path) === resolve(tunedFile))
    throw new Refusal(`"${path}" is a pad's name. Export to another, such as results.json.`);
  return resolve(path);
}

const tolerance = (flag: string, text?: string) => (Number(text?.trim() || NaN) === 0 ? 0 : positiveNumber(flag, text));

async function tune(options: TuneOptions, file = ''): Promise<Answer> {
  const [{ parseBudget }, { progressText }, { tuneText }, { tuneJson, exportTune }] = await Promise.all([
    import('../core/tune/budget'),
    import('../core/tune/report'),
    import('./print/tune'),
    import('../core/tune/export'),
  ]);
  const request = {
    job: jobOf(file, options),
    budget: parseBudget(options.budget?.join(',') ?? ''),
    resume: options.resume,
    tolerance: { rtol: tolerance('--rtol', options.rtol), atol: tolerance('--atol', options.atol) },
    workers: positiveNumber('--workers', options.workers),
  };
  const paths = (options.export ?? []).map((path) => exportPath(path, file));
  using bar = await startProgress();
  const report = await openWorkbench((event) => {
    if (event.kind === 'tuneProgress') bar.show(event.progress.fraction, progressText(event.progress));
  }).tune(request);

  const { tune: tuned } = report;
  if (!tuned) return { outcome: report, json: { ...reportJson(report), results: [] }, text: () => buildText(report) };
  const saved: string[] = [];
  const saving = await attempt(async () => {
    for (const path of paths) {
      await saveFile(path, await exportTune(tuned, extensionOf(path) === 'csv' ? 'csv' : 'json'));
      saved.push(`Saved ${shortPath(path)}.`);
    }
    return {};
  });
  return {
    outcome: report.status === 'ok' ? saving : report,
    json: tuneJson(tuned),
    text: () => paragraphs(tuneText(tuned, options.all ?? false), saved.join('\n')),
  };
}

export function addTune(program: Command): void {
  const command = jobCommand(program, 'tune', 'search tune.space for the fastest configuration that is right')
    .option('--budget <limit>', 'a count of configurations (200), or a time (90s, 5m, 1h)', repeated)
    .option('--resume', 'keep the results of an earlier tune of the same text, settings and device')
    .option('--export <path>', 'write the results as .csv or .json (repeatable)', repeated)
    .option('--rtol <number>', 'the relative tolerance against the untuned output, when the pad has no "expect"')
    .option('--atol <number>', 'the absolute tolerance, likewise')
    .option('--workers <count>', 'how many processes build at once (default: one for each core)')
    .option('--all', 'list every configuration');
  answerWith(command, tune);
}
