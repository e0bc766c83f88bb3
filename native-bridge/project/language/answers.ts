import { resolve } from 'node:path';
import type { Api } from '../../../core/contract/call';
import type { Job } from '../../../core/contract/job';
import type { languageCalls } from '../../../core/contract/language';
import { callAt, completeAt, symbolAt } from '../../../core/language/lookup';
import { outlineOf } from '../../../core/language/outline';
import { attempt, type Position } from '../../../core/outcome';
import { newPadText } from '../../../core/pad/edit';
import { padFileOf } from '../../../core/pad/names';
import type { ProgramModel, UnitModel } from '../../../core/source/model';
import { type LanguageTraits, predefinedMacros } from '../../../core/source/predefined';
import { loadProject, type Project } from '../../common/program/project';
import { takeSnapshot } from '../../common/program/snapshot';
import { loadModel } from '../../common/source/load-model';
import { formatSource } from './format';

interface Question {
  job: Job;
  file: string;
  traits?: LanguageTraits;
}

const plainDevice: LanguageTraits = { extensions: ['cl_khr_fp64'], languageVersions: ['CL1.2'], hasImages: true };

/** The first reading that includes the file: in its program, then alone, then without a pad that is half typed. */
async function unitWith({ job, file, traits = plainDevice }: Question) {
  const readings: (() => Project)[] = [
    () => loadProject(job),
    () => ({ ...loadProject(job), sources: [file] }),
    () => loadProject({ file, unsaved: { ...job.unsaved, [padFileOf(file)]: newPadText(file) } }),
  ];
  const modelOf = (project: Project) =>
    loadModel(takeSnapshot(project, predefinedMacros(traits, project.flags)).units.map(({ input }) => input));
  for (const project of readings) {
    const model = await attempt(() => modelOf(project()));
    if (model.status !== 'ok') continue;
    const unit = model.units.find(({ preprocessed }) => preprocessed.files.has(file));
    if (unit) return { model, unit };
  }
  return undefined;
}

async function answer<Answer>(
  question: Question & Position,
  ask: (model: ProgramModel, unit: UnitModel, at: Position) => Answer,
): Promise<Answer | undefined> {
  const file = resolve(question.file);
  const found = await unitWith({ ...question, file });
  return found && ask(found.model, found.unit, { file, line: question.line, column: question.column });
}

export const languageAnswers: Api<typeof languageCalls> = {
  completeAt: async (question) => (await answer(question, completeAt)) ?? { symbols: [], incomplete: false },
  symbolAt: (question) => answer(question, symbolAt),
  callAt: (question) => answer(question, callAt),
  outlineOf: async (question) =>
    (await answer({ ...question, line: 1, column: 1 }, (_, unit, { file }) => outlineOf(unit, file))) ?? {
      entries: [],
      inactive: [],
    },
  formatSource: (request) => attempt(() => formatSource(request)),
};
