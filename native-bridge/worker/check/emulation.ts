import type { Evidence } from '../../../core/check/doubt';
import type { InstructionCounts } from '../../../core/check/result';
import { groupSizeOf } from '../../../core/check/sampling';
import { Refusal } from '../../../core/outcome';
import { type Command, type Plan, type PlannedBuffer, writtenBuffers } from '../../../core/plan/plan';
import type { RunEvent } from '../../../core/run/report';
import type { DeviceBuffer } from '../../opencl/buffer';
import { dispose, Owner } from '../../opencl/owned';
import { Program } from '../../opencl/program';
import { DeviceSession } from '../../opencl/session';
import { runCommands } from '../run/launch';
import { entryOf, Timeline } from '../run/timeline';
import { DeviceBuffers } from '../run/device-buffers';
import { Listener, logFile } from './listener';
import { refuseIfFatal } from './naming';
import { prepareCallingThread, switchOn } from './switches';

/** Some commands to run in the emulator, and what to watch for. */
export interface EmulationOrder {
  /** Only its buffers and commands count. A buffer may be shorter than the real one. */
  plan: Plan;
  binary: Uint8Array;
  /** Holds the data to start from, and gets the results if `keepsResults`. */
  source: DeviceBuffers;
  keepsResults: boolean;
  /** Start from the initial data, although `source` holds results by now. */
  startsOver?: boolean;
  /** Buffers to leave uninitialised. */
  blanks: ReadonlySet<string>;
  /** Run only the first and the last group of each launch. */
  samples: boolean;
  findsRaces: boolean;
  tracksValues: boolean;
  /** On the clock of `performance.now()`. */
  deadlineMs: number;
  /** The longest that the commands may take, once the data is in place. */
  patienceMs: number;
}

export interface Emulation extends Pick<Evidence, 'tallied' | 'calls' | 'tracksValues'> {
  instructions: InstructionCounts[];
  slots: Map<number, PlannedBuffer>;
  finished: Command[];
  /** Still running at the deadline, and for as long as the process lives. */
  unfinished?: Command;
  events: RunEvent[];
  printf: string;
  driverOutput: string;
}

async function endsBy(deadlineMs: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const waitMs = Math.min(2 ** 31 - 1, Math.max(0, deadlineMs - performance.now()));
  const late = new Promise<false>((resolve) => (timer = setTimeout(resolve, waitMs, false)));
  return Promise.race([work.then(() => true), late]).finally(() => clearTimeout(timer));
}

/** In one piece: the emulator forgets what was initialised at each write from the host. */
async function move(
  { sizeBytes }: PlannedBuffer,
  fromSession: DeviceSession,
  from: DeviceBuffer,
  toSession: DeviceSession,
  to: DeviceBuffer,
): Promise<void> {
  dispose(await toSession.queue.write(to, 0, await fromSession.queue.readBytes(from, 0, sizeBytes)));
}

/** A new context numbers its allocations from 1, which the session's clock takes. An image comes after its linear copy. */
const slotsOf = ({ buffers }: Plan) =>
  new Map(buffers.flatMap((buffer) => (buffer.image ? [buffer, buffer] : [buffer])).map((each, at) => [at + 2, each]));

async function loadKernels(session: DeviceSession, binary: Uint8Array, owner: Owner) {
  const program = owner.own(Program.fromBinary(session.context, binary));
  const { code, log } = await program.build('');
  if (code !== 0) throw new Refusal(`The emulator did not load its own program: ${log}`, { status: 'crashed' });
  return new Map(program.kernelNames.map((name) => [name, owner.own(program.createKernel(name))]));
}

/** Runs commands under the emulator's checks, in a context of their own: its records outlive released buffers. */
export async function emulate(order: EmulationOrder): Promise<Emulation> {
  using _switches = switchOn({
    DATA_RACES: order.findsRaces,
    UNINITIALIZED: order.tracksValues,
    INST_COUNTS: true,
    QUICK: order.samples,
    LOG: logFile,
  });
  const release = await prepareCallingThread(order.source.session.device);
  let emulation: Emulation | undefined;
  try {
    return (emulation = await runInNewContext(order));
  } finally {
    if (!emulation?.unfinished) await release();
  }
}

async function runInNewContext(order: EmulationOrder): Promise<Emulation> {
  const { plan, source, blanks } = order;
  using owner = new Owner();
  const session = owner.own(new DeviceSession(source.session.device));
  const deviceBuffers = owner.own(new DeviceBuffers(session));
  await deviceBuffers.allocate(plan);
  const kernels = await loadKernels(session, order.binary, owner);
  for (const buffer of plan.buffers.filter(({ name }) => !blanks.has(name))) {
    const { image, memory } = deviceBuffers.get(buffer.name).storage;
    const start = await source.view(buffer.name, order.startsOver ? 'before' : 'after');
    await move(buffer, source.session, start.memory, session, memory);
    if (image) dispose(session.queue.copy(memory, image));
  }
  await session.queue.finish();

  using listener = new Listener();
  const deadlineMs = Math.min(order.deadlineMs, performance.now() + order.patienceMs);
  const timeline = new Timeline();
  const finished: Command[] = [];
  const runAll = async () => {
    for (const command of plan.commands) {
      const sized = command.kind === 'launch' ? { ...command, local: groupSizeOf(command) } : command;
      const alone = { ...plan, outOfOrder: false, commands: [{ ...sized, waitsFor: [] }] };
      const [event] = await runCommands(alone, kernels, deviceBuffers, owner);
      if (event) timeline.add(event, entryOf(command, deviceBuffers));
      listener.catchUp(deadlineMs);
      refuseIfFatal(listener.tally.all);
      finished.push(command);
    }
  };
  const isDone = await endsBy(deadlineMs, runAll());
  listener.catchUp(isDone ? deadlineMs : 0);
  // Nothing that a running kernel uses may be released.
  if (!isDone) owner.move();
  else if (order.keepsResults) {
    const written = writtenBuffers(plan);
    for (const buffer of plan.buffers.filter(({ name }) => written.has(name))) {
      const { image, memory } = deviceBuffers.get(buffer.name).storage;
      if (image) dispose(session.queue.copy(image, memory));
      await move(buffer, session, memory, source.session, source.get(buffer.name).storage.memory);
    }
  }
  const { tally, calls, instructions, printf, driverOutput } = listener;
  return {
    tallied: tally.all,
    calls: [...calls.values()],
    instructions,
    tracksValues: order.tracksValues,
    printf,
    driverOutput,
    slots: slotsOf(plan),
    finished: [...finished],
    unfinished: isDone ? undefined : plan.commands[finished.length],
    events: isDone ? timeline.read() : [],
  };
}
