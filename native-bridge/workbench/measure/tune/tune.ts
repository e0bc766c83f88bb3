import { withPadText } from '../../../../core/bundle/bundle';
import type { BundledJob } from '../../../../core/contract/job';
import type { TuneRequest } from '../../../../core/contract/measure';
import { sum } from '../../../../core/measure/statistics';
import { attempt } from '../../../../core/outcome';
import { locateInPad } from '../../../../core/pad/parse';
import { ReadWriteLock } from '../../../../core/read-write-lock';
import { Course } from '../../../../core/tune/course';
import {
  type Tune,
  type TuneProgress,
  type TuneReport,
  type TuneSetup,
  whyNoWinner,
} from '../../../../core/tune/report';
import { registerCap, Space } from '../../../../core/tune/space';
import { digest } from '../../../common/program/digest';
import type { DriverWorker } from '../../supervisor/driver-worker';
import { scratchFolder } from '../../../common/process/scratch';
import { summaryOf } from '../../devices';
import type { WorkbenchHost } from '../../host';
import type { Survey } from '../../../common/protocol/measure';
import { deviceKey } from '../peaks';
import { type MeasureContext, measuring } from '../trial';
import { Seat } from './candidate';
import { type Crew, usualWorkers } from './crew';
import { Judge } from './judge';
import { SavedTune } from './saved';
import { Tuner } from './tuner';

const mostSpareBuilds = 64;
const progressMs = 100;
const checkpointMs = 5000;

export function tune(host: WorkbenchHost, crew: Crew, request: TuneRequest): Promise<TuneReport> {
  const startMs = performance.now();
  return measuring(host, request.job, async (context): Promise<TuneReport> => {
    const { survey, ...reached } = await host.perform(context.worker, context.device, request.job, (api, task) =>
      api.surveyPad({ ...task, propose: true }),
    );
    if (!survey) return reached;
    const hired: DriverWorker[] = [];
    const hire = () => hired[hired.push(crew.take(context.device).worker) - 1]!;
    const elapsedMs = () => performance.now() - startMs;
    const ending = await attempt(async () => ({
      report: await search({ host, context, request, survey, hire, elapsedMs }),
    })).finally(() => crew.giveBack(hired));
    return ending.status === 'ok'
      ? ending.report
      : locateInPad(ending, survey.padFile, survey.texts[survey.padFile] ?? '');
  });
}

interface Surroundings {
  host: WorkbenchHost;
  context: MeasureContext;
  request: TuneRequest;
  survey: Survey;
  hire: () => DriverWorker;
  elapsedMs: () => number;
}

/** The job that configurations are applied to, and the pad as the user has it. They differ by a proposal. */
function jobsOf(job: BundledJob, { texts, padFile, proposal }: Survey) {
  const base = { ...job, explicit: true };
  return proposal
    ? { job: { ...base, bundle: withPadText(job.bundle, texts[padFile] ?? '') }, untunedJob: base }
    : { job: base };
}

async function search({ host, context, request, survey, hire, elapsedMs }: Surroundings): Promise<TuneReport> {
  const { job, budget, tolerance } = request;
  const { source, proposal, launchOnly } = survey;
  const space = new Space(source);
  const settings = JSON.stringify([{ ...job.overrides, folder: undefined }, tolerance?.rtol, tolerance?.atol]);
  const saved = new SavedTune(
    host.dataDir,
    digest(deviceKey(context.device), settings, ...Object.entries(survey.texts).flat()),
  );
  const earlier = request.resume ? await saved.read() : { results: [] };
  const buildAxes = space.names.flatMap((name, axis) => (launchOnly.includes(name) ? [] : [axis]));
  const course = new Course(space, buildAxes, budget, earlier.results);
  const setup: TuneSetup = {
    device: summaryOf(context.device),
    source,
    texts: survey.texts,
    proposal,
    size: course.size,
    strategy: course.strategy,
  };
  host.emit({ kind: 'tuneStarted', tag: job.tag, setup });

  const unheard = launchOnly.filter((name) => name !== registerCap && !space.isVar(name));
  const reuse = { launchOnly: unheard, spareBuilds: course.revisitsBuilds ? mostSpareBuilds : 2 };
  const workers = Math.min(Math.ceil(request.workers ?? usualWorkers(context.device)), course.usefulWorkers);
  const main = new Seat(context, reuse, () => host.pool.use(context.device.driver));
  const others = Array.from({ length: workers - 1 }, () => new Seat(context, reuse, hire));
  const seats: [Seat, ...Seat[]] = [main, ...others];
  using folder = scratchFolder();
  const lock = new ReadWriteLock();
  const judge = new Judge(folder.path, tolerance, (work) => lock.run('shared', work));
  const tuner = new Tuner(
    { context, space, course, seats, judge, lock, ...jobsOf(job, survey), isWatched: host.isLongLived, elapsedMs },
    earlier,
  );
  const { results } = tuner;

  let phase: TuneProgress['phase'] = 'searching';
  let told = 0;
  const tell = () => {
    const progress = { phase, ...tuner.progress() };
    host.emit({ kind: 'tuneProgress', tag: job.tag, progress, results: results.slice(told) });
    told = results.length;
  };
  const timers = [setInterval(tell, progressMs), setInterval(() => void saved.write(tuner.checkpoint()), checkpointMs)];
  const ending = await attempt(async () => {
    await tuner.search();
    phase = 'confirming';
    tell();
    return { best: await tuner.confirm() };
  }).finally(() => timers.forEach(clearInterval));
  await saved.write(tuner.checkpoint());
  await saved.forgetOthers();

  const best = ending.status === 'ok' ? ending.best : undefined;
  const untuned = tuner.untuned?.result;
  const isUntunedDone = untuned && (untuned.status !== 'ok' || untuned.medianNs !== undefined);
  const reached: Tune = {
    ...setup,
    results,
    best,
    untuned: isUntunedDone ? untuned : undefined,
    checked: judge.checked,
    complete: results.length >= course.size && ending.status !== 'cancelled',
    resumed: earlier.results.length,
    builds: sum(seats.map(({ builds }) => builds)),
    workers,
    workerBytes: Math.max(...seats.map(({ workerBytes }) => workerBytes)),
    durationNs: Math.round(elapsedMs() * 1e6),
  };
  const outcome = ending.status !== 'ok' ? ending : best ? { status: ending.status } : whyNoWinner(reached);
  return { ...outcome, tune: reached };
}
