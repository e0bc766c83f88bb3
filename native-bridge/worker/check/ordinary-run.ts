import { judge } from '../../../core/check/doubt';
import { describeReports, mergeRemarks } from '../../../core/check/findings';
import { decodeAddress, parseOclgrindLog } from '../../../core/check/oclgrind-log';
import { Tally } from '../../../core/check/tally';
import type { Plan, PlannedBuffer } from '../../../core/plan/plan';
import type { RunResult } from '../../../core/run/report';
import { dispose } from '../../opencl/owned';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import { locatorOf, namingOf, refuseIfFatal } from './naming';

/** A context that has been in use gives out its slots in no known order, so a kernel is asked. */
async function findSlots(plan: Plan, { session, deviceBuffers }: OpenDevice): Promise<Map<number, PlannedBuffer>> {
  using program = await session.buildHelper('kernel void where(global char *p, global ulong *at) { *at = (ulong)p; }');
  using kernel = program.createKernel('where');
  using answer = session.createBuffer(8);
  const slots = new Map<number, PlannedBuffer>();
  const address = new BigUint64Array(1);
  for (const { name } of plan.buffers) {
    const { planned, storage } = deviceBuffers.get(name);
    dispose(session.queue.launch(kernel.setArgs([storage.memory, answer]), { global: [1] }));
    dispose(await session.queue.read(answer, 0, address));
    slots.set(decodeAddress('global', address[0] ?? 0n).slot, planned);
  }
  return slots;
}

/** The emulator watches bounds and barriers in every run. This makes findings of what it printed. */
export async function withEmulatorFindings<Result extends Omit<RunResult, 'runId'>>(
  result: Result,
  prepared: Prepared,
  opened: OpenDevice,
): Promise<Result> {
  if (opened.session.type !== 'Emulator') return result;
  const { reports, rest } = parseOclgrindLog(result.driverOutput);
  if (reports.length === 0) return result;
  const plan = launchable(prepared);
  const tallied = new Tally().add(reports).all;
  refuseIfFatal(tallied);
  const naming = namingOf(plan, locatorOf(prepared, opened), await findSlots(plan, opened));
  const judged = judge({ tallied, calls: [], hasStandIns: false, tracksValues: false, atomicsMayOrder: () => false });
  const { findings, notes } = mergeRemarks([describeReports(judged, naming)]);
  return {
    ...result,
    findings: [...result.findings, ...findings],
    notes: [...result.notes, ...notes],
    driverOutput: rest,
  };
}
