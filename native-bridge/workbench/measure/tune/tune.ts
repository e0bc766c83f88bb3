import { type Bundle, withPadText } from '../../../../core/bundle/bundle';
import type { TuneRequest } from '../../../../core/contract/measure';
import { attempt } from '../../../../core/outcome';
import { locateInPad } from '../../../../core/pad/parse';
import { own } from '../../../../core/text';
import type { Variant } from '../../../../core/tune/executor';
import {
  type Tune,
  type TuneProgress,
  type TuneReport,
  type TuneSetup,
  whyNoWinner,
  winnerOutcome,
} from '../../../../core/tune/report';
import { Scheduler } from '../../../../core/tune/scheduler';
import { SearchPlan } from '../../../../core/tune/search-plan';
import { configText, registerCap, Space } from '../../../../core/tune/space';
import { scratchFolder } from '../../../common/process/scratch';
import { digest } from '../../../common/program/digest';
import type { Survey } from '../../../common/protocol/measure';
import { summaryOf } from '../../devices';
import type { WorkbenchHost } from '../../host';
import type { DriverWorker } from '../../supervisor/driver-worker';
import { deviceKey } from '../peaks';
import { type MeasureContext, measuring } from '../trial';
import { WorkerExecutor } from './executor';
import { SavedTune } from './saved';
import { sharesProcessor, type TuneWorkers, usualWorkers } from './workers';

const mostSpareBuilds = 64;
/** Checking the winner may take this share of the tune's time so far, or a few seconds in a short tune. */
const checkShare = 0.25;
const leastCheckSeconds = 8;
const progressMs = 100;
const checkpointMs = 5000;

export function tune(host: WorkbenchHost, tuneWorkers: TuneWorkers, request: TuneRequest): Promise<TuneReport> {
  const startMs = performance.now();
  const { job } = request;
  return measuring(host, job, async (context): Promise<TuneReport> => {
    const { worker, device } = context;
    const { survey, ...reached } = await host.perform(worker, device, job, (api, task) =>
      api.surveyPad({ ...task, propose: true }),
    );
    if (!survey) return reached;
    const bundle = survey.proposedPad === undefined ? job.bundle : withPadText(job.bundle, survey.proposedPad);
    const borrowed: DriverWorker[] = [];
    const startWorker = (index: number) =>
      index === 0 ? host.pool.use(device.driver) : borrowed[borrowed.push(tuneWorkers.take(device).worker) - 1]!;
    const nowMs = () => performance.now() - startMs;
    const ending = await attempt(async () => ({
      report: await runTune({ host, context, request, survey, bundle, startWorker, nowMs }),
    })).finally(() => tuneWorkers.giveBack(borrowed));
    const { pad } = bundle.files;
    return ending.status === 'ok' ? ending.report : locateInPad(ending, pad, own(bundle.texts, pad) ?? '');
  });
}

interface TuneInput {
  host: WorkbenchHost;
  context: MeasureContext;
  request: TuneRequest;
  survey: Survey;
  /** What configurations are applied to. It differs from the request's by a proposal. */
  bundle: Bundle;
  startWorker: (index: number) => DriverWorker;
  nowMs: () => number;
}

/** The file's name must stay as released versions made it, so that their tunes are found. */
function savedTuneOf({ host, context, request: { job, tolerance }, survey, bundle }: TuneInput): SavedTune {
  const settings = JSON.stringify([{ ...job.overrides, folder: undefined }, tolerance?.rtol, tolerance?.atol]);
  const named = [...survey.files, bundle.files.pad].filter((file) => Object.hasOwn(bundle.texts, file));
  const key = digest(deviceKey(context.device), settings, ...named.flatMap((file) => [file, bundle.texts[file]!]));
  const inputs = Object.entries({ ...bundle.texts, ...bundle.digests }).sort(([a], [b]) => (a < b ? -1 : 1));
  return new SavedTune(host.dataDir, key, digest(...inputs.flat()));
}

async function runTune(input: TuneInput): Promise<TuneReport> {
  const { host, context, request, survey, bundle, startWorker, nowMs } = input;
  const { job, budget, tolerance } = request;
  const { source, proposal, launchOnly } = survey;
  const space = new Space(source);
  const saved = savedTuneOf(input);
  const { results: earlier = [], standIn, again = [], problem } = request.resume ? await saved.read() : {};
  const buildAxes = space.names.flatMap((name, axis) => (launchOnly.includes(name) ? [] : [axis]));
  const plan = new SearchPlan(space, buildAxes, budget, earlier, again);
  const { size, strategy } = plan;
  const setup: TuneSetup = { device: summaryOf(context.device), source, texts: bundle.texts, proposal, size, strategy };
  host.emit({ kind: 'tuneStarted', tag: job.tag, setup });

  using folder = scratchFolder();
  const jobOf = ({ isUntuned, point, result }: Variant) =>
    isUntuned && !point ? { ...job, explicit: true } : space.apply({ ...job, bundle, explicit: true }, result.config);
  const reuse = {
    launchOnly: launchOnly.filter((name) => name !== registerCap && !space.isVar(name)),
    spareBuilds: plan.revisitsBuilds ? mostSpareBuilds : 2,
  };
  const executor = new WorkerExecutor({
    context,
    jobOf,
    startWorker,
    reuse,
    folder: folder.path,
    tolerance,
    checkSeconds: () => Math.max(leastCheckSeconds, (checkShare * nowMs()) / 1000),
  });
  const workers = Math.min(Math.ceil(request.workers ?? usualWorkers(context.device)), plan.usefulWorkers);
  const scheduler = new Scheduler({
    space,
    plan,
    executor,
    nowMs,
    workers,
    sharesProcessor: sharesProcessor(context.device),
    isWatched: host.isLongLived,
    isProposed: proposal !== undefined,
    earlier,
    standIn,
  });
  const { results } = scheduler;

  let phase: TuneProgress['phase'] = 'searching';
  let told = 0;
  const tell = () => {
    const progress = { phase, ...scheduler.progress() };
    host.emit({ kind: 'tuneProgress', tag: job.tag, progress, results: results.slice(told) });
    told = results.length;
  };
  const againTexts = new Set(again.map(configText));
  const triedAgain = () => (again.length > 0 ? results.filter(({ config }) => againTexts.has(configText(config))) : []);
  const stillToTry = () => {
    const tried = new Set(triedAgain().map(({ config }) => configText(config)));
    return again.filter((config) => !tried.has(configText(config)));
  };
  const save = () => saved.write({ results, standIn: scheduler.standIn, again: stillToTry() });
  const timers = [setInterval(tell, progressMs), setInterval(() => void save(), checkpointMs)];
  const winner = await scheduler
    .search()
    .then(() => {
      phase = 'confirming';
      if (!scheduler.ending) tell();
      return scheduler.confirm(() => (phase = 'checking'));
    })
    .finally(() => timers.forEach(clearInterval));
  await save();
  await saved.forgetOthers();

  const reached: Tune = {
    ...setup,
    results: [...new Set([...earlier, ...triedAgain(), ...results])],
    best: undefined,
    ...winner,
    checked: executor.checked,
    complete: results.length >= size && !scheduler.ending,
    resumed: earlier.length + triedAgain().length,
    resumeProblem: problem,
    clockNote: executor.clockNote,
    builds: executor.builds,
    workers,
    workerBytes: executor.workerBytes,
    durationNs: Math.round(nowMs() * 1e6),
  };
  return { ...(scheduler.ending ?? (winner.best ? winnerOutcome(reached) : whyNoWinner(reached))), tune: reached };
}
