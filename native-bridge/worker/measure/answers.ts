import type { Api } from '../../../core/contract/call';
import { traitsOf } from '../../../core/device/traits';
import { attempt, type Outcome } from '../../../core/outcome';
import { dispose } from '../../opencl/owned';
import type { WorkerState } from '../state';
import type { OpenDevice } from '../open-device';
import { saveReference } from './outputs';
import { measurePeaks } from './peaks';
import type { measureWorkerCalls } from '../../common/protocol/measure';
import { Rig } from './rig';
import { surveyBuilt, surveyUnbuilt } from './survey';

export function measureAnswers(state: WorkerState): Api<typeof measureWorkerCalls> {
  let open: { rig: Rig; device: number } | undefined;

  function rigOn(opened: OpenDevice, device: number, asRun: boolean, spareBuilds?: number): Rig {
    if (open?.rig.opened === opened && open.rig.asRun === asRun) return open.rig;
    dispose(open?.rig);
    return (open = { rig: new Rig(opened, asRun, spareBuilds), device }).rig;
  }

  function launching<T extends object>(id: number, work: (rig: Rig) => Promise<T>): Promise<Outcome<T>> {
    if (!open) throw new Error('No trial is held');
    const { rig, device } = open;
    return state.onDevice(device, () => {
      state.events.progress('run', { stackOverflow: rig.stackOverflowOf(id) });
      return attempt(() => (rig.asRun ? state.changeBuffers(() => work(rig)) : work(rig)));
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
          facts: rigOn(opened, device, true).hold(id, prepared),
        }));
      }
      return state.onDevice(device, async (opened) => {
        state.events.progress('build', {});
        const rig = rigOn(opened, device, false, reuse?.spareBuilds);
        const before = rig.builds.made;
        const ending = await attempt(async () => ({ facts: await rig.build(id, job, reuse?.launchOnly) }));
        return { ...ending, wasBuilt: rig.builds.made > before };
      });
    },
    checkTrial: ({ id, reference }) => launching(id, (rig) => rig.check(id, reference)),
    saveOutputs: ({ id, folder, tolerance }) =>
      launching(id, async (rig) => {
        const checked = await rig.check(id);
        const isSound = checked.verdict.status !== 'findings';
        return {
          ...checked,
          reference: isSound ? await saveReference(rig.planOf(id), rig.deviceBuffers, folder, tolerance) : [],
        };
      }),
    sampleTrial: ({ id, ...request }) => launching(id, (rig) => rig.sample(id, request)),
    async dropTrials({ ids }) {
      if (!open) return { status: 'ok' };
      const { rig, device } = open;
      if (!ids) open = undefined;
      return state.onDevice(device, async () => {
        if (ids) rig.drop(ids);
        else dispose(rig);
        return { status: 'ok' } as const;
      });
    },
    measurePeaks: ({ device }) =>
      state.onDevice(device, ({ session }) => attempt(async () => ({ peaks: await measurePeaks(session) }))),
  };
}
