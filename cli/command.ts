import type { Command } from 'commander';
import type { WorkbenchEvent } from '../core/contract/workbench';
import { type Failure, failureOf, type FailureStatus } from '../core/outcome';
import { fileRefusal } from '../native-bridge/common/files/errors';
import { dataFolder } from '../native-bridge/common/files/user-folders';
import { createLocalService } from '../native-bridge/local-service';
import type { OpenProjectService } from '../native-bridge/project/service';
import { colour, plain } from './print/text';
import { distDir, pool } from './workers';

/** What a command came to. `json` joins `status` and `message` in the one document of `--json`. */
export interface Answer {
  outcome: { status: 'ok' } | Failure;
  json?: object;
  /** The same for people, without the failure's message, which follows it on stderr. */
  text?(this: void): string;
}

/** `--json` holds wherever it stands, even where another flag would take it for its missing value. */
export const asJson = process.argv.includes('--json');
export const commandLine = process.argv.slice(2).filter((word) => word !== '--json');

const exitCodes: Record<FailureStatus | 'ok', number> = {
  ok: 0,
  'build-failed': 1,
  'launch-failed': 1,
  'wrong-result': 1,
  findings: 1,
  'invalid-input': 2,
  'no-device': 2,
  unavailable: 2,
  incomplete: 2,
  crashed: 3,
  timeout: 3,
  cancelled: 130,
};

let workbench: OpenProjectService | undefined;

export function openWorkbench(onEvent?: (event: WorkbenchEvent) => void): OpenProjectService {
  if (!workbench) {
    workbench = createLocalService({ distDir, pool, dataDir: dataFolder(), onEvent });
    for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => void workbench?.stop());
  }
  return workbench;
}

/** Gives the reason if it could not. */
const write = (stream: NodeJS.WriteStream, text: string) =>
  new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
    text ? stream.on('error', done).write(text, done) : done(undefined),
  );

const failureText = ({ status, message }: Failure) => `${colour.red(colour.bold(`${status}:`))} ${plain(message)}\n`;

export async function finish({ outcome, json, text }: Answer): Promise<never> {
  // The workers are killed at once. A GPU driver can take long to let one go, and nobody need wait for that.
  void (workbench ? workbench.dispose() : pool.close());
  const failure = outcome.status === 'ok' ? undefined : outcome;
  const { message, file, line, column, fixes } = failure ?? {};
  const body = asJson
    ? JSON.stringify({ status: outcome.status, message, file, line, column, fixes, ...json }, null, 2)
    : text?.().trimEnd();
  const error = await write(process.stdout, body ? `${body}\n` : '');
  if (failure && !asJson) await write(process.stderr, `${body ? '\n' : ''}${failureText(failure)}`);
  // A reader that stops early, as `head` does, has all that it wanted.
  if (!error || error.code === 'EPIPE') process.exit(exitCodes[outcome.status]);
  const unwritten = failureOf(fileRefusal('write', 'the output', error));
  await write(process.stderr, failureText(unwritten));
  process.exit(exitCodes[(failure ?? unwritten).status]);
}

/** Gives a command `--json`, and prints whatever it answers or refuses. */
export function answerWith<Options>(
  command: Command,
  answer: (options: Options, ...args: string[]) => Answer | Promise<Answer>,
): void {
  command.option('--json', 'print one JSON document').action(async () => {
    const options = command.opts();
    const answered = await Promise.resolve()
      .then(() => answer(options as Options, ...command.args))
      .catch((error: unknown) => ({ outcome: failureOf(error) }));
    globalThis.keepCompiledCode?.(command.name());
    await finish(answered);
  });
}
