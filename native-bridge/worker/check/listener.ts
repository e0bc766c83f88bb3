import { closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { type Call, mergeCounts, splitInstructionCounts } from '../../../core/check/instructions';
import { lastReportStart, parseOclgrindLog } from '../../../core/check/oclgrind-log';
import type { InstructionCounts } from '../../../core/check/result';
import { Tally } from '../../../core/check/tally';
import { formatBytes } from '../../../core/format';
import { limits } from '../../../core/limits';
import { capOutput, takeOutput } from '../output';

/** In the worker's own folder. Unlike stderr it is not capped, so a flood of one report hides no other. */
export const logFile = 'emulator.log';

const pollMs = 50;
const pieceBytes = 2 ** 20;
const largestLogBytes = 2 ** 28;

const capped = (text: string) =>
  text.length > limits.outputBytes
    ? `${text.slice(0, limits.outputBytes)}\n[Output was cut at ${formatBytes(limits.outputBytes)}.]\n`
    : text;

/** Reads the emulator's log and output while it runs. Make it after the context, which creates the log. */
export class Listener implements Disposable {
  readonly tally = new Tally();
  instructions: InstructionCounts[] = [];
  /** By kernel and symbol. */
  readonly calls = new Map<string, Call>();
  printf = '';
  driverOutput = '';
  private readonly log = openSync(logFile, 'r+');
  private readonly piece = Buffer.allocUnsafe(pieceBytes);
  private readBytes = 0;
  private droppedBytes = 0;
  /** The last report, which may not be whole yet. */
  private pending = '';
  private readonly cap = capOutput();
  private readonly timer = setInterval(() => this.follow(performance.now() + pollMs), pollMs);

  constructor() {
    takeOutput();
  }

  /** Call it after each command. What cannot be read by the deadline is left. */
  catchUp(deadlineMs: number): void {
    if (this.follow(deadlineMs)) this.digest(this.pending.length);
    const output = takeOutput();
    const { instructions, calls, printf } = splitInstructionCounts(output.printf);
    for (const call of calls) this.calls.set(`${call.kernel} ${call.symbol}`, call);
    this.instructions = mergeCounts([...this.instructions, ...instructions]);
    this.printf = capped(this.printf + printf);
    this.driverOutput = capped(this.driverOutput + output.driverOutput);
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.cap[Symbol.dispose]();
    ftruncateSync(this.log, 0);
    closeSync(this.log);
  }

  /** Whether it reached the log's end. A faulty kernel can fill the log faster than this reads it. */
  private follow(deadlineMs: number): boolean {
    for (;;) {
      const length = readSync(this.log, this.piece, 0, pieceBytes, this.readBytes);
      this.readBytes += length;
      this.pending += this.piece.toString('utf8', 0, length).replaceAll('\0', '');
      this.digest(lastReportStart(this.pending));
      if (length < pieceBytes) break;
      if (performance.now() > deadlineMs) return false;
    }
    if (this.readBytes - this.droppedBytes < largestLogBytes) return true;
    // The writer keeps its place, so what has been read becomes a hole that takes no room.
    ftruncateSync(this.log, 0);
    this.droppedBytes = this.readBytes;
    return true;
  }

  private digest(length: number): void {
    const { reports, rest } = parseOclgrindLog(this.pending.slice(0, length));
    this.pending = this.pending.slice(length);
    this.tally.add(reports);
    this.driverOutput = capped(this.driverOutput + rest);
  }
}
