import { trackingOptions, withoutFusing } from '../../../core/check/built-ins';
import { mergeRemarks } from '../../../core/check/findings';
import { mergeCounts } from '../../../core/check/instructions';
import { describeCoverage } from '../../../core/check/sampling';
import type { Api } from '../../../core/contract/call';
import { defaultTimeoutSeconds } from '../../../core/contract/job';
import { type Failure, Refusal } from '../../../core/outcome';
import { verdictOf } from '../../../core/run/remarks';
import type { RunResult } from '../../../core/run/report';
import type { WorkerState } from '../state';
import { describeResults } from '../run/results';
import { stackOverflowOf } from '../run/launch-facts';
import { kernelTimeNs } from '../run/timeline';
import { launchable } from '../prepare';
import { Checker } from './checker';
import { atomicOrderIn, locatorOf } from './naming';
import { addBuildOptions } from './switches';
import type { CheckEnding, CheckTask, checkWorkerCalls } from '../../common/protocol/check';

/** Leaves time to answer before the supervisor's own limit, which would lose the findings. */
const usableMs = (limitMs: number) => limitMs - Math.min(limitMs / 4, 2000);

/** A sample that takes longer is tried again with optimised code, if the time limit leaves as long again. */
const unoptimisedPatienceMs = 5000;

const tooSlow = (seconds: number): Failure => ({
  status: 'timeout',
  message: `The check did not finish within ${seconds} s, and was stopped. The emulator is far slower than a device: look for an endless loop, check a smaller size, or raise the time limit.`,
});

async function check(
  state: WorkerState,
  { full, tracksValues, optimises, startedMs, ...task }: CheckTask,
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
      const mayRetry = !full && !optimises && deadlineMs - performance.now() > 2 * unoptimisedPatienceMs;
      const pass = await (full ? checker.whole() : checker.withinBudget(mayRetry ? unoptimisedPatienceMs : Infinity));
      const coverage = describeCoverage(plan, pass);
      const isUnfinished = pass.unfinished !== undefined;
      const results = isUnfinished
        ? { buffers: {}, notes: [] }
        : await describeResults(plan, deviceBuffers, coverage.partial ? 'partial' : 'whole');
      const reliance = isUnfinished ? { notes: [], isUnfinished } : await checker.findRelianceOnZeros(pass);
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
      const verdict = isTimedOut ? tooSlow(limitSeconds) : verdictOf(run);
      return {
        ...verdict,
        run,
        check: { ...coverage, instructions },
        isSpent: reliance.isUnfinished,
        gaveUp: isTimedOut && mayRetry,
      };
    });
  });
}

export const checkAnswers = (state: WorkerState): Api<typeof checkWorkerCalls> => ({
  check: (task) => check(state, task),
});
