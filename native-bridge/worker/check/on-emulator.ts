import { trackingOptions, withoutFusing } from '../../../core/check/built-ins';
import { mergeRemarks } from '../../../core/check/findings';
import { mergeCounts } from '../../../core/check/instructions';
import { checkVerdictOf } from '../../../core/check/result';
import { describeCoverage } from '../../../core/check/sampling';
import { defaultTimeoutSeconds } from '../../../core/contract/job';
import { type Failure, Refusal } from '../../../core/outcome';
import type { RunResult } from '../../../core/run/report';
import type { WorkerState } from '../state';
import { describeResults } from '../run/results';
import { stackOverflowOf } from '../run/launch-facts';
import { kernelTimeNs } from '../run/timeline';
import { launchable } from '../prepare';
import { Checker } from './checker';
import { atomicOrderIn, locatorOf } from './naming';
import { addBuildOptions } from './switches';
import type { CheckEnding, CheckTask } from '../../common/protocol/check';

/** Leaves time to answer before the supervisor's own limit, which would lose the findings. */
const usableMs = (limitMs: number) => limitMs - Math.min(limitMs / 4, 2000);

/** A sample that takes longer is tried again with optimised code, if the time limit leaves as long again. */
const unoptimisedPatienceMs = 5000;

/** A sample's findings so far are kept when this runs out. */
const valuesPatienceMs = 1500;

const tooSlow = (seconds: number): Failure => ({
  status: 'timeout',
  message: `The check did not finish within ${seconds} s, and was stopped. The emulator is far slower than a device: look for an endless loop, check a smaller size, or raise the time limit.`,
});

export async function checkOnEmulator(
  state: WorkerState,
  { full, tracksValues, onlyValues, optimises, startedMs, ...task }: CheckTask,
): Promise<CheckEnding> {
  const limitSeconds = task.job.timeoutSeconds ?? defaultTimeoutSeconds;
  const deadlineMs = performance.now() + usableMs(1000 * limitSeconds) - (Date.now() - startedMs);
  // An optimiser would remove the very reads that are wrong, and merge lines.
  const options = `${task.job.overrides?.options ?? ''} ${optimises ? '-O2' : '-cl-opt-disable -O0'}`;
  const overrides = { ...task.job.overrides, options };
  const { bundle } = task.job;
  const texts = Object.fromEntries(Object.entries(bundle.texts).map(([path, text]) => [path, withoutFusing(text)]));
  const job = { ...task.job, overrides, bundle: tracksValues ? { ...bundle, texts } : bundle };
  const given = [...Object.values(texts), JSON.stringify(overrides)];
  using _replacements = tracksValues ? addBuildOptions(trackingOptions(given)) : undefined;

  return await state.perform({ ...task, job }, async (prepared, opened) => {
    const plan = launchable(prepared);
    const { deviceBuffers } = opened;
    const binary = await prepared.built.program?.binary();
    if (!binary) throw new Refusal('There is no program to check.');
    const locate = locatorOf(prepared, opened);
    const guessesImageFormat = prepared.planned.form.buffers.some(({ image }) => image?.guessed);
    const source = { locate, guessesImageFormat, atomicsMayOrder: atomicOrderIn(prepared, locate) };
    const checker = new Checker(plan, deviceBuffers, source, { binary, tracksValues, deadlineMs });

    return state.changeBuffers(async (runId): Promise<CheckEnding> => {
      const mayRetry = !full && !optimises && !onlyValues && deadlineMs - performance.now() > 2 * unoptimisedPatienceMs;
      const checkAll = () =>
        full ? checker.whole() : checker.withinBudget(mayRetry ? unoptimisedPatienceMs : Infinity);
      const pass = await (onlyValues ? checker.values(full, full ? Infinity : valuesPatienceMs) : checkAll());
      const coverage = describeCoverage(plan, pass);
      const isUnfinished = pass.unfinished !== undefined;
      const results =
        isUnfinished || onlyValues
          ? { buffers: {}, notes: [] }
          : await describeResults(plan, deviceBuffers, coverage.partial ? 'partial' : 'whole');
      const reliance =
        isUnfinished || onlyValues ? { notes: [], isUnfinished } : await checker.findRelianceOnZeros(pass);
      const { findings, notes } = mergeRemarks(pass.remarks);
      const events = pass.emulations.flatMap((emulation) => emulation.events);
      const overflow = stackOverflowOf(prepared.built, plan, opened.session);
      const run: RunResult = {
        runId,
        events,
        kernelNs: kernelTimeNs(events),
        buffers: results.buffers,
        findings: [...plan.findings, ...findings],
        notes: [
          ...plan.notes,
          ...notes,
          ...reliance.notes,
          ...(overflow?.isLikely ? [overflow.note] : []),
          ...results.notes,
        ],
        printf: pass.emulations.map(({ printf }) => printf).join(''),
        driverOutput: pass.emulations.map(({ driverOutput }) => driverOutput).join(''),
      };
      const instructions = mergeCounts(pass.emulations.flatMap((emulation) => emulation.instructions));
      const isTimedOut = isUnfinished && !pass.sawBounds && run.findings.length === 0;
      const verdict = isTimedOut ? tooSlow(limitSeconds) : checkVerdictOf(run, coverage);
      return {
        ...verdict,
        run,
        check: { ...coverage, instructions, ranOutOfTime: isUnfinished || undefined },
        isSpent: reliance.isUnfinished,
        gaveUp: isTimedOut && mayRetry,
      };
    });
  });
}
