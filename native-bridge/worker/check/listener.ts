import { fstatSync } from 'node:fs';
import { mergeCounts, splitInstructionCounts } from '../../../core/check/instructions';
import { parseOclgrindLog } from '../../../core/check/oclgrind-log';
import type { InstructionCounts } from '../../../core/check/result';
import { Tally } from '../../../core/check/tally';
import { formatBytes } from '../../../core/format';
import { limits } from '../../../core/limits';
import { capOutput, takeOutput } from '../output';

const STDERR = 2;
const pollMs = 10;

const capped = (text: string) =>
  text.length > limits.outputBytes
    ? `${text.slice(0, limits.outputBytes)}\n[Output was cut at ${formatBytes(limits.outputBytes)}.]\n`
    : text;

/** Takes in what the emulator prints. A flood of one report is read as it comes, so that it hides no other. */
export class Listener implements Disposable {
  readonly tally = new Tally();
  instructions: InstructionCounts[] = [];
  printf = '';
  driverOutput = '';
  private readonly cap = capOutput();
  private readonly timer = setInterval(() => fstatSync(STDERR).size > limits.outputBytes / 2 && this.take(), pollMs);

  constructor() {
    takeOutput();
  }

  take(): void {
    const output = takeOutput();
    const { reports, rest } = parseOclgrindLog(output.driverOutput);
    const { instructions, printf } = splitInstructionCounts(output.printf);
    this.tally.add(reports);
    this.instructions = mergeCounts([...this.instructions, ...instructions]);
    this.printf = capped(this.printf + printf);
    this.driverOutput = capped(this.driverOutput + rest);
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.cap[Symbol.dispose]();
  }
}
