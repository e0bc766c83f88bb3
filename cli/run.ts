import { resolve } from 'node:path';
import type { Command } from 'commander';
import { dataFormatOf } from '../core/data/source';
import type { Report } from '../core/run/report';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions, namedValue, repeated } from './job';
import { runText } from './print/run';
import { paragraphs, plain, shortPath } from './print/text';
import { runJson } from './report-json';

async function run(options: JobOptions & { save?: string[] }, file = ''): Promise<Answer> {
  const job = jobOf(file, options);
  const saves = (options.save ?? []).map((text) => namedValue(text, '--save BUFFER=PATH'));
  for (const [, path] of saves) dataFormatOf(path);
  const workbench = openWorkbench();
  const report = await workbench.run(job);

  // A wrong result is saved too: it is what one wants to look at.
  let outcome: Report = report;
  const saved: { buffer: string; path: string }[] = [];
  for (const [buffer, path] of saves) {
    if (!report.run) break;
    const result = await workbench.saveBuffer({ runId: report.run.runId, buffer, view: 'after', path: resolve(path) });
    if (result.status === 'ok') saved.push({ buffer, path: result.path });
    else outcome = result;
  }
  const savedLines = saved.map(({ buffer, path }) => `Saved ${plain(buffer)} to ${shortPath(path)}.`);
  return {
    outcome,
    json: { ...runJson(report), saved },
    text: () => paragraphs(runText(report), savedLines.join('\n')),
  };
}

export function addRun(program: Command): void {
  const command = jobCommand(program, 'run', 'run once and check the result');
  answerWith(
    command.option('--save <buffer=path>', 'save a buffer as .npy, .csv, .png or .bin (repeatable)', repeated),
    run,
  );
}
