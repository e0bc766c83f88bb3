import type { BuildReport, Diagnostic } from '../../../core/build/report';
import type { Api } from '../../../core/contract/call';
import type { BundledJob } from '../../../core/contract/job';
import type { languageCalls } from '../../../core/contract/language';

type EditorCalls = Api<typeof languageCalls>;

export interface FailedBuild extends NonNullable<BuildReport['unexplained']> {
  job: BundledJob;
  succeeded: boolean;
}

/** What the language process answers. The editor's questions come with a bundle that holds their file. */
export type LanguageApi = Pick<EditorCalls, 'formatSource'> & {
  [Name in Exclude<keyof EditorCalls, 'formatSource'>]: (
    question: Omit<Parameters<EditorCalls[Name]>[0], 'job'> & { job: BundledJob },
  ) => ReturnType<EditorCalls[Name]>;
} & { explainNearby(build: FailedBuild): Promise<Diagnostic[]> };
