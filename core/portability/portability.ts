// "Will it work on their device?", answered from the source and the plan alone.
import type { DeviceTraits } from '../device/device';
import type { LaunchForm } from '../plan/form';
import { type Plan, sampledLaunches } from '../plan/plan';
import type { Finding, Remark, Remarks } from '../run/report';
import { doubtfulCode } from '../source/digest';
import type { ProgramModel } from '../source/model';
import type { KernelInfo } from '../types/signature';
import { asyncCopySuspects } from './async-copies';
import { barrierSuspects } from './barriers';
import { KernelCode } from './calls';
import { findImageCalls } from './image-calls';
import { imageSuspects } from './images';
import { knownLaunchOf } from './item-values';
import { limitNotes } from './limits';
import type { Suspect } from './suspect';
import { findUnevenCalls } from './uneven-calls';

function study(model: ProgramModel, name: string) {
  const code = new KernelCode(model, name);
  return { code, uneven: findUnevenCalls(code), imageCalls: findImageCalls(code) };
}

const studies = new WeakMap<ProgramModel, Map<string, ReturnType<typeof study>>>();

/** What holds for a kernel whatever its launch. */
function studied(model: ProgramModel, name: string) {
  const known = studies.get(model) ?? new Map<string, ReturnType<typeof study>>();
  const found = known.get(name) ?? study(model, name);
  studies.set(model, known.set(name, found));
  return found;
}

function suspectsIn(model: ProgramModel, name: string, launch?: Parameters<typeof imageSuspects>[2]): Suspect[] {
  const { code, uneven, imageCalls } = studied(model, name);
  return [
    ...barrierSuspects(code, uneven, launch),
    ...asyncCopySuspects(code, launch),
    ...imageSuspects(code, imageCalls, launch),
  ];
}

/** Whether the device's compiler may have taken another branch of an `#if`, in a way that could change the answer. */
const mayReadOtherCode = ({ units }: ProgramModel) =>
  units
    .flatMap(doubtfulCode)
    .some((line) => /\S/.test(line) && !/^\s*(\/\/|#\s*(pragma|error|if|el|endif))/.test(line));

const keyOf = ({ file, line, column, message }: Remark) => JSON.stringify([file, line, column, message]);

type LaunchRemarks = Remarks & { missedBarriers: Finding[] };

/** One remark for each place, and a finding rather than a warning. */
function remarksOf(model: ProgramModel, suspects: (Suspect & { kernel: string })[]): LaunchRemarks {
  const mayFail = suspects.some(({ isCertain }) => isCertain) && !mayReadOtherCode(model);
  const remarks: LaunchRemarks = { findings: [], notes: [], missedBarriers: [] };
  const places = new Set<string>();
  for (const { position, isCertain, isMissedBarrier, ...rest } of suspects.toSorted(
    (a, b) => Number(b.isCertain) - Number(a.isCertain),
  )) {
    const { file, line, column } = position;
    const place = JSON.stringify([file, line, rest.buffer]);
    if (places.has(place)) continue;
    places.add(place);
    const finding: Finding = { kind: 'undefined-behaviour', file, line, column, ...rest };
    if (isCertain && mayFail) remarks[isMissedBarrier ? 'missedBarriers' : 'findings'].push(finding);
    else remarks.notes.push({ ...finding, kind: 'possible-undefined-behaviour' });
  }
  return remarks;
}

/** What is undefined in a plan's launches, and what in them other devices would refuse. */
export function launchRemarks(
  model: ProgramModel,
  kernels: readonly KernelInfo[],
  { plan, form }: { plan: Plan; form: LaunchForm },
  { constantBufferBytes }: DeviceTraits,
): LaunchRemarks {
  const { buffers } = plan;
  const steps = sampledLaunches(plan);
  const isFormatGuessed = (buffer: string) => form.buffers.find(({ name }) => name === buffer)?.image?.guessed ?? true;
  const suspects = steps.flatMap((step) =>
    suspectsIn(model, step.kernel, { ...knownLaunchOf(step, buffers), isFormatGuessed }).map((each) => ({
      ...each,
      kernel: step.kernel,
    })),
  );
  const limits = steps.flatMap((step) => {
    const kernel = kernels.find(({ name }) => name === step.kernel);
    const path = [...step.path, 'global'].join();
    const shown = form.steps.filter((each) => each.kind === 'launch').find(({ global }) => global.path.join() === path);
    return kernel
      ? limitNotes({ code: studied(model, step.kernel).code, kernel, step, shown, buffers, constantBufferBytes })
      : [];
  });
  const { notes, ...findings } = remarksOf(model, suspects);
  return { ...findings, notes: [...notes, ...new Map(limits.map((note) => [keyOf(note), note])).values()] };
}

/** Warnings about kernels that are not launched, from their source alone. */
export const sourceNotes = (model: ProgramModel, kernels: readonly string[]) =>
  remarksOf(
    model,
    kernels.flatMap((kernel) => suspectsIn(model, kernel).map((each) => ({ ...each, kernel }))),
  ).notes;
