// The build that a request needs.
import type { DebugRequest, WatchRequest } from '../../../core/contract/debug';
import { DebugQuestion } from '../../../core/debug/question/question';
import { resolveWatch, type Watch, watchFile } from '../../../core/debug/question/watches';
import { Refusal } from '../../../core/outcome';
import type { Plan } from '../../../core/plan/plan';
import { recordedFlags } from '../../../core/record/flags';
import { NotFollowed } from '../../../core/record/table';
import { codeOf, kernelsOf } from '../../../core/run/kernel-code';
import type { ProgramModel } from '../../../core/source/model';
import type { OpenDevice } from '../open-device';
import type { Prepared } from '../prepare';
import type { Recording } from '../record/recording';

interface Held {
  model: ProgramModel | undefined;
  key: string;
  /** What it can seek besides. */
  extra: string;
  recording: Recording<DebugQuestion>;
}

/** Rewriting a long program again would take longer than running it. */
const lastRecordings = new WeakMap<OpenDevice, Held>();

const identityOf = ({ file, line, expression, isLenient }: WatchRequest) => [file, line, expression, isLenient];

function refuseUnlessLenient({ asked, problem, isCondition, file }: Watch): void {
  if (!problem || asked.isLenient) return;
  const { expression, line } = asked;
  throw new Refusal(`Cannot ${isCondition ? 'look for' : 'watch'} "${expression}" on line ${line}. ${problem}`, {
    file,
    line,
  });
}

/** `file` is that of a watch which names none. Throws `NotFollowed`. */
export async function debugRecording(
  prepared: Prepared,
  opened: OpenDevice,
  plan: Plan,
  { watches = [], seek }: DebugRequest,
  file: string,
): Promise<Recording<DebugQuestion>> {
  const { model, flags } = prepared.built;
  const kernels = kernelsOf(plan);
  const condition = seek?.kind === 'when' ? [seek] : [];
  const nonFinite = seek?.kind === 'non-finite' ? (seek.isNan ? 'nan' : 'infinity') : undefined;
  const key = JSON.stringify([
    recordedFlags(flags, plan, opened.session.traits),
    [...kernels],
    file,
    watches.map(identityOf),
  ]);
  const extra = nonFinite ?? condition.map((each) => JSON.stringify(identityOf(each))).join();
  const last = lastRecordings.get(opened);
  if (last && last.model === model && last.key === key && (!extra || last.extra === extra)) return last.recording;

  const all = [...watches, ...condition];
  const unbuilt = new Map<number, string>();
  const questionFor = (own: ProgramModel) => {
    const resolved = all.map((asked, number) => {
      const watch = resolveWatch(own, codeOf(own, kernels), {
        asked,
        number,
        file,
        isCondition: number >= watches.length,
      });
      return unbuilt.has(number) ? { ...watch, places: [], problem: unbuilt.get(number) } : watch;
    });
    resolved.forEach(refuseUnlessLenient);
    return new DebugQuestion(own, kernels, resolved, nonFinite);
  };
  for (;;) {
    try {
      const recording = await opened.recorder.record(prepared, plan, questionFor);
      lastRecordings.set(opened, { model, key, extra, recording });
      return recording;
    } catch (error) {
      if (!(error instanceof NotFollowed)) throw error;
      const number = all.findIndex((_, at) => error.position?.file === watchFile(at));
      if (number < 0 || unbuilt.has(number)) throw error;
      const [, reason] = /does not build \((.*)\)$/s.exec(error.what) ?? [];
      unbuilt.set(number, reason ? `The compiler refuses it: ${reason}.` : error.message);
    }
  }
}
