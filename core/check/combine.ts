// Joins the answers of a device, of the emulator and of the source alone.
import type { Failure } from '../outcome';
import { fileName } from '../pad/names';
import type { Plan } from '../plan/plan';
import { verdictOf } from '../run/remarks';
import type { Note, Remark, Remarks } from '../run/report';
import type { CheckReport } from './result';

const isAboutValues = ({ kind }: Remark) => kind === 'uninitialized' || kind === 'possible-uninitialized';

const isSameLine = (a: Remark, b: Remark) => a.file === b.file && a.line === b.line;

/** Adds what the source alone shows, unless the device has said it. */
export function withPlanRemarks({ findings, notes }: Remarks, plan: Plan): Remarks {
  const diverges = ({ kernel }: Remark) =>
    findings.some((each) => each.kind === 'barrier-divergence' && each.kernel === kernel);
  const isNew = (remark: Remark) =>
    !remark.kind.endsWith('undefined-behaviour') ||
    !findings.some((each) => each.kind === 'undefined-behaviour' && isSameLine(each, remark));
  return {
    findings: [
      ...plan.findings.filter(isNew),
      ...(plan.missedBarriers ?? []).filter((each) => !diverges(each)),
      ...findings,
    ],
    notes: [...plan.notes.filter(isNew), ...notes],
  };
}

function gapIn(sample: CheckReport): string | undefined {
  if (sample.status === 'timeout' || sample.check?.ranOutOfTime)
    return 'The emulator ran out of time while it looked for private values that were never set. Check a smaller size too.';
  if (sample.run || sample.status === 'ok') return undefined;
  return `Private values that were never set were not looked for, since only the emulator can. ${sample.message}`;
}

/** Adds what only the emulator sees. After a fault that the device found, an unset value may just follow from it. */
export function withUnsetValues(answer: CheckReport, sample: CheckReport): CheckReport {
  const { run, check } = answer;
  if (!run || !check) return answer;
  if (sample.status === 'cancelled') return sample;
  const isSpoilt = run.findings.some(({ kind }) => ['uninitialized', 'data-race', 'barrier-divergence'].includes(kind));
  const own = <Kind extends Remark>(remarks: Kind[] = []) => (isSpoilt ? [] : remarks.filter(isAboutValues));
  const gap = gapIn(sample);
  const notes: Note[] = [
    ...run.notes,
    // The emulator takes the value of a stray read to be unset, and doubts every use after that.
    ...(run.findings.some(({ kind }) => kind === 'out-of-bounds') ? [] : own(sample.run?.notes)),
    ...(gap ? [{ kind: 'not-checked', message: gap }] : []),
  ];
  const joined = { ...run, findings: [...run.findings, ...own(sample.run?.findings)], notes };
  return {
    ...answer,
    ...verdictOf(joined),
    run: joined,
    check: { ...check, instructions: sample.check?.instructions ?? [] },
  };
}

/** The emulator's answer, where the device gave none. */
export function afterFallback(answer: CheckReport & Failure, emulated: CheckReport): CheckReport {
  const { status, file, line, column } = answer;
  const place = status === 'incomplete' && file ? `At ${fileName(file)}:${line}, ` : '';
  // A crash's message goes on to recommend Check.
  const reason = place + (status === 'crashed' ? answer.message.replace(/(?<=\.) .*/s, '') : answer.message);
  if (emulated.status === 'cancelled') return emulated;
  // A crash that the emulator cannot explain is still a crash.
  if (status !== 'incomplete' && emulated.status !== 'findings')
    return line === undefined && status === 'crashed'
      ? { ...answer, message: `${reason} The emulator found no cause.` }
      : answer;
  if (!emulated.run)
    return {
      ...answer,
      message: `${reason} The emulator could not check it either. ${emulated.status === 'ok' ? '' : emulated.message}`,
    };
  const note = {
    kind: 'emulated',
    file,
    line,
    column,
    message: `${reason} So the emulator checked it, and not ${answer.device?.name}.`,
  };
  return { ...emulated, run: { ...emulated.run, notes: [note, ...emulated.run.notes] } };
}
