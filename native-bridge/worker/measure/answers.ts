import type { Api } from '../../../core/contract/call';
import { traitsOf } from '../../../core/device/traits';
import { attempt, type Outcome } from '../../../core/outcome';
import { dispose } from '../../opencl/owned';
import type { WorkerState } from '../state';
import type { OpenDevice } from '../open-device';
import { measurePeaks } from './peaks';
import type { measureWorkerCalls } from '../../common/protocol/measure';
import { HeldTrials } from './held-trials';
import { surveyBuilt, surveyUnbuilt } from './survey';

export function measureAnswers(state: WorkerState): Api<typeof measureWorkerCalls> {
  let open: { trials: HeldTrials; device: number } | undefined;

  function trialsOn(opened: OpenDevice, device: number, asRun: boolean, spareBuilds?: number): HeldTrials {
    if (open?.trials.opened === opened && open.trials.asRun === asRun) return open.trials;
    dispose(open?.trials);
    return (open = { trials: new HeldTrials(opened, asRun, spareBuilds), device }).trials;
  }

  function held() {
    if (!open) throw new Error('No trial is held');
    return open;
  }

  function launching<T extends object>(id: number, work: (trials: HeldTrials) => Promise<T>): Promise<Outcome<T>> {
    const { trials, device } = held();
    return state.onDevice(device, () => {
      state.events.progress('run', { stackOverflow: trials.stackOverflowOf(id) });
      return attempt(() => (trials.asRun ? state.changeBuffers(() => work(trials)) : work(trials)));
    });
  }

  return {
    async surveyPad({ job, device, propose = false }) {
      // No context is made for this, so that the tuner's other workers can start without waiting for one.
      const traits = traitsOf((await state.devices())[device]?.info ?? {});
      const unbuilt = await attempt(() => ({ survey: surveyUnbuilt(job, traits, propose) }));
      if (unbuilt.status !== 'ok' || unbuilt.survey) return unbuilt;
      return state.perform({ job, device }, (prepared) =>
        attempt(() => ({ survey: surveyBuilt(job, prepared, traits, propose) })),
      );
    },
    holdTrial({ job, device, id, asRun, reuse }) {
      if (asRun) {
        return state.perform({ job, device }, async (prepared, opened) => ({
          status: 'ok',
          facts: trialsOn(opened, device, true).hold(id, prepared),
        }));
      }
      return state.onDevice(device, async (opened) => {
        state.events.progress('build', {});
        const trials = trialsOn(opened, device, false, reuse?.spareBuilds);
        const before = trials.builds.made;
        const ending = await attempt(async () => ({ facts: await trials.build(id, job, reuse?.launchOnly) }));
        return { ...ending, wasBuilt: trials.builds.made > before };
      });
    },
    checkTrial: ({ id, reference }) => launching(id, (trials) => trials.check(id, reference)),
    inspectTrial: ({ id }) => launching(id, (trials) => trials.inspect(id)),
    saveOutputs: ({ id, ...request }) => launching(id, (trials) => trials.saveOutputs(id, request)),
    measureTerms: ({ id, reference }) =>
      launching(id, async (trials) => ({ reference: await trials.measureTerms(id, reference) })),
    identifyTrial: ({ id }) => attempt(() => ({ identity: held().trials.identify(id) })),
    sampleTrial: ({ id, ...request }) => launching(id, (trials) => trials.sample(id, request)),
    async dropTrials({ ids }) {
      if (!open) return { status: 'ok' };
      const { trials, device } = open;
      if (!ids) open = undefined;
      return state.onDevice(device, async () => {
        if (ids) trials.drop(ids);
        else dispose(trials);
        return { status: 'ok' } as const;
      });
    },
    measurePeaks: ({ device }) =>
      state.onDevice(device, ({ session }) => attempt(async () => ({ peaks: await measurePeaks(session) }))),
  };
}
