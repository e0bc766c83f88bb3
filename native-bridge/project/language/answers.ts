import { resolve } from 'node:path';
import type { BundledJob } from '../../../core/contract/job';
import { callAt, completeAt, symbolAt } from '../../../core/language/lookup';
import { outlineOf } from '../../../core/language/outline';
import { attempt, type Position } from '../../../core/outcome';
import type { ProgramModel, UnitModel } from '../../../core/source/model';
import { type LanguageTraits, predefinedMacros } from '../../../core/source/predefined';
import { loadProject } from '../../common/program/project';
import { sourceInputOf } from '../../common/program/source-input';
import { loadModel } from '../../common/source/load-model';
import { explainNearby } from './explain-nearby';
import { formatSource } from './format';
import type { LanguageApi } from './protocol';

interface Question {
  job: BundledJob;
  file: string;
  traits?: LanguageTraits;
}

const plainDevice: LanguageTraits = { extensions: ['cl_khr_fp64'], languageVersions: ['CL1.2'], hasImages: true };

/** The file in its program, or else alone, as a header is that this device's conditionals leave out. */
async function unitWith({ job, file, traits = plainDevice }: Question) {
  for (const isAlone of [false, true]) {
    const model = await attempt(() => {
      const project = loadProject(job);
      const predefined = predefinedMacros(traits, project.flags);
      const texts = { ...project.texts, has: (path: string) => Object.hasOwn(job.bundle.texts, path) };
      return loadModel(
        (isAlone ? [file] : project.sources).map((source) => sourceInputOf({ ...project, texts }, source, predefined)),
      );
    });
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

export const languageAnswers: LanguageApi = {
  explainNearby,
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
