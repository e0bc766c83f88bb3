import type { Failure } from '../../../core/outcome';
import { fileKind } from '../../../core/pad/names';
import type { CrashHints, Reached } from '../../common/protocol/task';
import type { Exit } from '../../common/process/child';

export type Stage = 'start' | 'build' | 'run';

const culprits: Record<Stage, string> = { start: 'The driver', build: "The driver's compiler", run: 'The kernel' };

const runCauses: Partial<Record<NodeJS.Signals, string>> = {
  SIGBUS: 'It read or wrote memory that is not there or not aligned. Check finds the line.',
  SIGFPE: 'It divided an integer by zero.',
  SIGILL: 'It reached a trap, or code that the compiler took to be unreachable.',
  SIGTRAP: 'It reached a trap, or code that the compiler took to be unreachable.',
};

export function crashFailure(stage: Stage, { code, signal }: Exit, driverOutput: string): Failure {
  if (signal === 'SIGKILL' || signal === 'SIGTERM') {
    const message = `The driver's process was killed (${signal}), by another program or by the system for lack of memory. If it happens again, use smaller buffers.`;
    return { status: 'crashed', message };
  }
  if (stage === 'run' && signal === 'SIGSEGV')
    return { status: 'crashed', message: `${culprits.run} crashed (${signal}).`, isMemoryFault: true };
  const lines = driverOutput.split('\n').filter((line) => line.trim());
  const said = lines.find((line) => /error|assert|fatal|abort|cannot/i.test(line)) ?? lines.at(-1);
  const cause =
    (stage === 'run' && signal && runCauses[signal]) || (said ? `The driver said: ${said.slice(0, 400)}` : '');
  return {
    status: 'crashed',
    message: `${culprits[stage]} crashed (${signal ?? `exit code ${code}`}). ${cause}`.trim(),
  };
}

/** Adds the cause of a crash, from what the worker had reported by then. */
export function explainCrash(
  { isMemoryFault, ...failure }: Failure,
  { files, build, form, stackOverflow }: Reached & CrashHints,
): Failure {
  const adding = (...sentences: (string | false | undefined)[]) => ({
    ...failure,
    message: [failure.message, ...sentences].filter(Boolean).join(' '),
  });
  if (!build && files?.sources.some((path) => fileKind(path) === 'binary'))
    return adding('The binary may be damaged or cut short. Save it again from its source.');
  if (!isMemoryFault) return failure;
  if (stackOverflow?.isLikely) {
    const { message, file, line, column } = stackOverflow.note;
    return { ...adding(message), file, line, column };
  }
  const guessed = form?.buffers.filter(({ shape }) => shape.guessed).map(({ name }) => name) ?? [];
  return adding(
    'Most likely it read or wrote far outside a buffer. Check finds the line.',
    guessed.length > 0 && `The size of ${guessed.join(', ')} was a guess.`,
    stackOverflow && `If Check finds nothing: ${stackOverflow.note.message}`,
  );
}

export function timeoutFailure(stage: Stage, seconds: number): Failure {
  const what = { start: 'The driver did not answer', build: 'The build did not finish', run: 'The run did not finish' }[
    stage
  ];
  const advice =
    stage === 'run' ? 'Look for an endless loop, or raise the time limit.' : 'Raise the time limit if it needs longer.';
  return { status: 'timeout', message: `${what} within ${seconds} s, and was stopped. ${advice}` };
}
