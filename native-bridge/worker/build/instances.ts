import { Refusal } from '../../../core/outcome';
import type { Kernel } from '../../opencl/kernel';
import { dispose, Owner } from '../../opencl/owned';
import type { Compiled } from './compiler';
import type { Quirks } from './quirks';

/** How many runs in this process have used a program's variables. */
let runCount = 0;

/** OpenCL sets a program's variables only when it loads the program, so starting again takes a new copy of it. */
export class ProgramInstances implements Disposable {
  private hasRun = false;
  private current: Owner | undefined;

  /** `makeCopy` gets a number that no other copy in this process has had. */
  constructor(
    private readonly kernels: Map<string, Kernel>,
    private readonly quirks: Quirks,
    private readonly makeCopy: (serial: number) => Promise<Compiled>,
  ) {}

  /** Call it before a run. Unless that `continues`, the kernels are replaced by those of an unused copy. */
  async beginRun(continues: boolean): Promise<void> {
    const mayBeUsed = this.hasRun ? !continues : this.quirks.sharesVariablesOfEqualPrograms && runCount > 0;
    const serial = runCount++;
    if (mayBeUsed) await this.replaceKernels(serial);
    this.hasRun = true;
  }

  [Symbol.dispose](): void {
    dispose(this.current);
  }

  private async replaceKernels(serial: number): Promise<void> {
    using owner = new Owner();
    const { program, error } = await this.makeCopy(serial);
    if (!program) {
      const message = `The program has variables of its own, and could not be loaded again to reset them. ${error?.message}`;
      throw new Refusal(message, { status: 'launch-failed' });
    }
    owner.own(program);
    const names = program.kernelNames.filter((name) => this.kernels.has(this.quirks.userName(name)));
    const made = names.map((name) => [this.quirks.userName(name), owner.own(program.createKernel(name))] as const);
    for (const [name, kernel] of made) this.kernels.set(name, kernel);
    dispose(this.current);
    this.current = owner.move();
  }
}
