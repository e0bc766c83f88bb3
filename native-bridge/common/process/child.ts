import { type ChildProcess, fork } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { type CapturedOutput, capturedFiles, readCaptured } from './captured';
import { lowerPriority } from './priority';
import { makeScratchFolder, removeScratchFolder } from './scratch';

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface ChildOptions {
  script: string;
  args?: string[];
  /** Gives additions to the environment. It may first put files in the child's folder. */
  environment?(this: void, folder: string): NodeJS.ProcessEnv;
  /** It yields the processor to this process. */
  isBackground?: boolean;
  /** What the child may call. */
  events?: object;
  /** The error for calls in flight when the child ends by itself. */
  explainExit(this: void, exit: Exit, output: CapturedOutput): Error;
}

/** A Node process that answers typed calls through `serveParent`. It works in a scratch folder of its own. */
export class Child<Calls extends object> {
  readonly calls: Calls;
  /** Resolves once the process is gone. */
  readonly ended: Promise<void>;
  /** What it had printed, once it has ended or been killed. */
  lastOutput: CapturedOutput | undefined;
  private readonly process: ChildProcess;
  private readonly folder = makeScratchFolder();
  private readonly close: (reason: Error) => void;

  constructor({ script, args = [], environment, isBackground, events = {}, explainExit }: ChildOptions) {
    const outputs = capturedFiles.map((name) => openSync(join(this.folder, name), 'a'));
    this.process = fork(script, args, {
      cwd: this.folder,
      // A child uses no network, and Node would spend tens of milliseconds reading extra certificates.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_EXTRA_CA_CERTS: undefined, ...environment?.(this.folder) },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', ...outputs, 'ipc'],
    });
    if (isBackground) lowerPriority(this.process.pid);
    outputs.forEach((descriptor) => closeSync(descriptor));

    let reason: Error | undefined;
    const rpc = createBirpc<Calls, object>(events, {
      // A message to a dying child is lost, and its exit then rejects the call.
      post: (message) => void this.process.send(message, () => {}),
      on: (receive) => this.process.on('message', receive),
      off: (receive) => this.process.off('message', receive),
      timeout: -1,
    });
    this.close = (error) => {
      reason ??= error;
      void rpc.$rejectPendingCalls(({ reject }) => reject(reason));
      rpc.$close();
    };
    this.calls = new Proxy({} as Calls, {
      get: (_, method: string) =>
        method === 'then'
          ? undefined
          : (...inputs: unknown[]) => (reason ? Promise.reject(reason) : rpc.$callRaw({ method, args: inputs })),
    });
    this.ended = new Promise((resolve) => {
      const end = (exit: Exit) => {
        this.close(explainExit(exit, (this.lastOutput ??= readCaptured(this.folder))));
        removeScratchFolder(this.folder);
        resolve();
      };
      // 'close' comes after the child's last message, unlike 'exit'.
      this.process.once('close', (code, signal) => end({ code, signal }));
      this.process.on('error', () => this.process.pid === undefined && end({ code: null, signal: null }));
    });
  }

  get isAlive(): boolean {
    return this.lastOutput === undefined;
  }

  /** Calls in flight fail with `reason` at once, without waiting for the process to die. */
  kill(reason: Error): void {
    if (!this.isAlive) return;
    this.process.kill('SIGKILL');
    this.lastOutput = readCaptured(this.folder);
    this.close(reason);
  }
}
