import { join, resolve } from 'node:path';
import { buildFailure } from '../../../core/build/failure';
import type { Diagnostic } from '../../../core/build/report';
import type { Api } from '../../../core/contract/call';
import type { BundledJob, Job } from '../../../core/contract/job';
import type { languageCalls } from '../../../core/contract/language';
import { failureOf, Refusal } from '../../../core/outcome';
import { editPad, newPadText } from '../../../core/pad/edit';
import { padFileOf } from '../../../core/pad/names';
import { editablePad } from '../../../core/pad/unchecked';
import type { Report } from '../../../core/run/report';
import { Child } from '../../common/process/child';
import type { Bundler } from '../bundle/bundler';
import type { FailedBuild, LanguageApi } from './protocol';

export interface LanguageService extends Api<typeof languageCalls> {
  /** Adds the quick fixes that need the files around the program. */
  explain(this: void, report: Report, job: BundledJob): Promise<Report>;
  dispose(this: void): Promise<void>;
}

const timeLimitMs = 20_000;

const lost = (how: string) => new Refusal(`The editor's helper process ${how}. Try again.`, { status: 'crashed' });

/** The editor's calls, answered by a process that starts at the first of them and is replaced if it is lost. */
export function createLanguageService(distDir: string, bundler: Bundler, isLongLived: boolean): LanguageService {
  let child: Child<LanguageApi> | undefined;

  async function ask<Answer>(question: (api: LanguageApi) => Promise<Answer>, without: (error: unknown) => Answer) {
    if (!child?.isAlive)
      child = new Child({ script: join(distDir, 'worker/language.cjs'), explainExit: () => lost('ended') });
    const asked = child;
    const timer = setTimeout(() => asked.kill(lost('took too long')), timeLimitMs);
    try {
      return await question(asked.calls);
    } catch (error) {
      if (error instanceof Refusal) return without(error);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The file's program, or else the file alone under the program's settings, or else under none. */
  function bundled<Question extends { job: Job; file: string }>(question: Question) {
    const { job } = question;
    const file = resolve(question.file);
    const { bundle } = bundler.now({ ...job, explicit: false });
    if (Object.hasOwn(bundle.texts, file)) return { ...question, job: { bundle, overrides: job.overrides } };
    const { pad } = bundle.files;
    const settings =
      editablePad(bundle.texts[pad] ?? '') && editPad(bundle.texts[pad] ?? '', [{ path: ['sources'], value: [file] }]);
    const alone = settings
      ? bundler.now({ file: pad, unsaved: { ...job.unsaved, [pad]: settings } }).bundle
      : undefined;
    if (alone && Object.hasOwn(alone.texts, file)) return { ...question, job: { bundle: alone } };
    const bare = bundler.now({ file, unsaved: { ...job.unsaved, [padFileOf(file)]: newPadText(file) } });
    return { ...question, job: { bundle: bare.bundle } };
  }

  /** The command line does this in its own process, which is quicker than starting another. */
  const explainNearby = async (build: FailedBuild) =>
    isLongLived
      ? ask<Diagnostic[] | undefined>(
          (api) => api.explainNearby(build),
          () => undefined,
        )
      : (await import('./explain-nearby')).explainNearby(build);

  return {
    completeAt: (input) =>
      ask(
        (api) => api.completeAt(bundled(input)),
        () => ({ symbols: [], incomplete: true }),
      ),
    symbolAt: (input) =>
      ask(
        (api) => api.symbolAt(bundled(input)),
        () => undefined,
      ),
    callAt: (input) =>
      ask(
        (api) => api.callAt(bundled(input)),
        () => undefined,
      ),
    outlineOf: (input) =>
      ask(
        (api) => api.outlineOf(bundled(input)),
        () => ({ entries: [], inactive: [] }),
      ),
    formatSource: (input) => ask((api) => api.formatSource(input), failureOf),
    async explain(report, job) {
      if (!report.build?.unexplained) return report;
      const { unexplained, ...build } = report.build;
      const diagnostics =
        (await explainNearby({ ...unexplained, job, succeeded: build.succeeded })) ?? build.diagnostics;
      const hasError = diagnostics.some(({ severity }) => severity === 'error');
      if (build.succeeded) return { ...report, build: { ...build, diagnostics } };
      // With no error of the compiler's, the worker's own account of the failure stands.
      if (!hasError || report.status !== 'build-failed') return { ...report, build };
      return { ...report, ...buildFailure(diagnostics), build: { ...build, diagnostics } };
    },
    async dispose() {
      child?.kill(lost('was closed'));
      await child?.ended;
    },
  };
}
