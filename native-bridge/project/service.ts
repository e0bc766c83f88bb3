// The project side: the only code that reads or writes the user's files.
import { join } from 'node:path';
import { validated } from '../../core/contract/call';
import { type BundledJob, type Job, jobSchema } from '../../core/contract/job';
import { projectCalls, type ProjectService } from '../../core/contract/project';
import { type Contents, sharedCalls, type Workbench, type WorkbenchEvent } from '../../core/contract/workbench';
import { attempt } from '../../core/outcome';
import type { Report } from '../../core/run/report';
import { Bundler, type Consent } from './bundle/bundler';
import type { Variation } from './bundle/make-bundle';
import { LocalContents } from './contents';
import { History } from './history';
import { createLanguageService } from './language/service';
import { createSaveCalls, type WithBundle } from './save/calls';
import { createRemedyCalls } from './try-remedy';

export interface ProjectOptions {
  distDir: string;
  dataDir: string;
  /** The process will do many jobs, and keeps a history of its runs. */
  isLongLived?: boolean;
  consent?: Consent;
  onEvent?(this: void, event: WorkbenchEvent): void;
  /** Gives the Workbench that has the devices. */
  connect(contents: Contents, onEvent: (event: WorkbenchEvent) => void): Workbench & { dispose(): Promise<void> };
}

export type OpenProjectService = ProjectService & { dispose(): Promise<void> };

type SharedCalls = Pick<ProjectService, keyof ReturnType<typeof sharedCalls>>;

const hasStatus = (result: unknown): result is Report =>
  typeof result === 'object' && result !== null && 'status' in result;

export function createProjectService(options: ProjectOptions): OpenProjectService {
  const { distDir, dataDir, isLongLived = false, onEvent = () => {} } = options;
  const contents = new LocalContents();
  const bundler = new Bundler(contents, options.consent);
  const history = new History(join(dataDir, 'history'));
  const { dispose: closeLanguage, explain, ...language } = createLanguageService(distDir, bundler, isLongLived);
  const running = new Set<BundledJob>();
  const identityOf = ({ bundle }: BundledJob) => ({ bundleId: bundle.id, files: bundle.files });

  const workbench = options.connect(contents, (event) => {
    const job = 'report' in event && [...running].findLast(({ tag }) => tag === event.tag);
    onEvent(
      job && (event.kind === 'built' || event.kind === 'checked')
        ? { ...event, report: { ...event.report, ...identityOf(job) } }
        : event,
    );
  });

  const complete = async (result: unknown, job: BundledJob): Promise<unknown> => {
    if (Array.isArray(result)) return Promise.all(result.map((each) => complete(each, job)));
    return hasStatus(result) ? { ...(await explain(result, job)), ...identityOf(job) } : result;
  };

  async function withBundle<Result>(job: Job, work: (job: BundledJob) => Promise<Result>, variation?: Variation) {
    const bundling = bundler.bundle(job, variation);
    const bundled = bundling instanceof Promise ? await bundling : bundling;
    running.add(bundled);
    return (await complete(await work(bundled).finally(() => running.delete(bundled)), bundled)) as Result;
  }

  const passedOn = Object.entries(sharedCalls(jobSchema)).map(([name, { input: schema }]) => {
    const call = workbench[name as keyof SharedCalls] as (input: unknown) => Promise<unknown>;
    const passOn = (input?: { job?: Job }) => {
      if (schema === jobSchema) return withBundle(input as Job, call);
      return input?.job ? withBundle(input.job, (job) => call({ ...input, job })) : call(input);
    };
    return [name, passOn];
  });

  const service: ProjectService = {
    ...(Object.fromEntries(passedOn) as SharedCalls),
    ...language,
    ...createSaveCalls(workbench, contents, withBundle satisfies WithBundle),
    ...createRemedyCalls(workbench, bundler, withBundle),
    async identify(job) {
      const { bundle } = bundler.now(job);
      return { status: 'ok', ...identityOf({ bundle }) };
    },
    run: (job) =>
      withBundle(job, async (bundled) => {
        const report = await workbench.run(bundled);
        if (isLongLived && report.run)
          void history.keep(bundled, report).then(() => onEvent({ kind: 'historyChanged' }));
        return report;
      }),
    sweep: (input) =>
      withBundle(input.job, (job) => workbench.sweep({ ...input, job }), { swept: { [input.name]: input.values } }),
    tune: (input) => withBundle(input.job, (job) => workbench.tune({ ...input, job }), { numbersVary: true }),
    compareJobs: ({ job, second }) =>
      withBundle(job, async (first) =>
        workbench.compareJobs({ job: first, second: await bundler.bundle({ ...second, file: job.file }) }),
      ),
    listHistory: ({ file }) => attempt(async () => ({ entries: await history.list(file), problem: history.problem })),
    readHistory: ({ file, id }) => attempt(async () => ({ contents: await history.read(file, id) })),
    clearHistory: ({ file }) => attempt(() => history.clear(file).then(() => ({}))),
  };
  return {
    ...validated(projectCalls, service),
    async dispose() {
      await Promise.all([workbench.dispose(), closeLanguage()]);
    },
  };
}
