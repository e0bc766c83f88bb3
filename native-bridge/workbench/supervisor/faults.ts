import type { Failure } from '../../../core/outcome';
import { fileKind } from '../../../core/pad/names';
import type { Reached } from '../../common/protocol/task';
import type { Exit } from '../../common/process/child';

export type Stage = 'start' | 'build' | 'run';

const culprits: Record<Stage, string> = { start: 'The driver', build: "The driver's compiler", run: 'The kernel' };

const runCauses: Partial<Record<NodeJS.Signals, string>> = {
  SIGSEGV: 'It read or wrote far outside a buffer, or overflowed its stack. Check finds the line.',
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
  const lines = driverOutput.split('\n').filter((line) => line.trim());
  const said = lines.find((line) => /error|assert|fatal|abort|cannot/i.test(line)) ?? lines.at(-1);
  const cause =
    (stage === 'run' && signal && runCauses[signal]) || (said ? `The driver said: ${said.slice(0, 400)}` : '');
  return {
    status: 'crashed',
    message: `${culprits[stage]} crashed (${signal ?? `exit code ${code}`}). ${cause}`.trim(),
  };
}

/** What the job itself adds to a crash's message. */
export function crashAdvice({ message, files, build, form }: Failure & Reached): string {
  if (!build && files?.sources.some((path) => fileKind(path) === 'binary')) {
    return ' The binary may be damaged or cut short. Save it again from its source.';
  }
  const guessed = form?.buffers.filter(({ shape }) => shape.guessed).map(({ name }) => name) ?? [];
  return message.includes('outside a buffer') && guessed.length > 0
    ? ` The size of ${guessed.join(', ')} was a guess.`
    : '';
}

export function timeoutFailure(stage: Stage, seconds: number): Failure {
  const what = { start: 'The driver did not answer', build: 'The build did not finish', run: 'The run did not finish' }[
    stage
  ];
  const advice =
    stage === 'run' ? 'Look for an endless loop, or raise the time limit.' : 'Raise the time limit if it needs longer.';
  return { status: 'timeout', message: `${what} within ${seconds} s, and was stopped. ${advice}` };
}
