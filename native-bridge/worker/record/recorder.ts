import { writeFile } from 'node:fs/promises';
import recordSource from '../../../assets/kernels/record.cl';
import type { Plan } from '../../../core/plan/plan';
import { Recent } from '../../../core/recent';
import { recordedFlags } from '../../../core/record/flags';
import { definesOf } from '../../../core/record/layout';
import { assumedMacros, correctedMacros, macroGuards, macroMismatch, macroProbe } from '../../../core/record/macros';
import { rewriteProgram } from '../../../core/record/rewrite';
import type { Question } from '../../../core/record/rewriter';
import { NotFollowed } from '../../../core/record/table';
import { kernelsOf } from '../../../core/run/kernel-code';
import { usesProgramVariables } from '../../../core/run/program-variables';
import { answerMacro } from '../../../core/source/condition';
import type { ProgramModel } from '../../../core/source/model';
import { predefinedMacros } from '../../../core/source/predefined';
import { digest } from '../../common/program/digest';
import { sourceInputOf } from '../../common/program/source-input';
import { loadModel } from '../../common/source/load-model';
import { dispose, Owner } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import type { Builder } from '../build/builder';
import type { Prepared } from '../prepare';
import type { DeviceBuffers } from '../run/device-buffers';
import { type RecordedKernels, Recording } from './recording';

const keptBuilds = 4;
const probeBytes = 2 ** 16;
/** A corrected macro may lead to a branch that tests others. */
const macroRounds = 4;

class WrongMacros extends Error {}

/** OpenCL C 1.1 has no `static`, which our functions need. */
const header = '#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n';

/** Builds programs that record what they do, on one device. */
export class Recorder implements Disposable {
  private readonly builds = new Recent<string, RecordedKernels>(keptBuilds, dispose);
  /** By the build's flags, once the compiler has corrected them. */
  private readonly macros = new Map<string, Record<string, string>>();
  private copies = 0;

  constructor(
    private readonly session: DeviceSession,
    private readonly builder: Builder,
    private readonly deviceBuffers: DeviceBuffers,
  ) {}

  /**
   * Rewrites and builds a plan's kernels, or finds the same text built already. The result lasts until a few more have
   * been built. `questionFor` may be asked more than once. Throws `NotFollowed`.
   */
  async record<Asked extends Question>(
    { project, built }: Prepared,
    plan: Plan,
    questionFor: (model: ProgramModel) => Asked,
  ): Promise<Recording<Asked>> {
    if (!built.model) throw new NotFollowed('a saved binary, which has no source');
    const flags = recordedFlags(built.flags, plan, this.session.traits);
    const key = flags.join(' ');
    for (let round = 0; round < macroRounds; round++) {
      const known = this.macros.get(key);
      const predefined = known ?? predefinedMacros(this.session.traits, built.flags);
      const model = known
        ? await loadModel(project.sources.map((path) => sourceInputOf(project, path, known)))
        : built.model;
      const names = assumedMacros(model, predefined);
      try {
        return await this.build(model, plan, questionFor(model), flags, macroGuards(names, predefined));
      } catch (error) {
        if (!(error instanceof WrongMacros || error instanceof NotFollowed)) throw error;
        // Code that cannot be followed may lie in a branch that the compiler does not take.
        const corrected = names.length > 0 && correctedMacros(predefined, names, await this.askMacros(names, flags));
        const isSame = !corrected || names.map(answerMacro).every((name) => corrected[name] === predefined[name]);
        if (isSame && error instanceof NotFollowed) throw error;
        if (corrected) this.macros.set(key, corrected);
      }
    }
    throw new NotFollowed("which macros this device's compiler defines");
  }

  [Symbol.dispose](): void {
    this.builds.clear();
  }

  private async build<Asked extends Question>(
    model: ProgramModel,
    plan: Plan,
    question: Asked,
    flags: string[],
    guards: string,
  ) {
    const { session } = this;
    const { units, table } = rewriteProgram(model, kernelsOf(plan), question);
    const defines = definesOf(table, { cutsLoops: session.maxLoopTurns < Infinity });
    const prelude = `${guards}${header}${defines}${question.source(table).replace('#include "record.cl"', () => recordSource)}\n`;
    const preludeLines = prelude.split('\n').length - 1;
    const kernelsFor = async (suffix: string): Promise<RecordedKernels> => {
      const texts = units.map((unit, at) => ({
        text: prelude + unit.text + (at === 0 ? suffix : ''),
        locate: (_: string, line: number, column: number) => unit.nodeAt(line - preludeLines, column)?.position,
      }));
      const key = digest(...flags, ...texts.map(({ text }) => text));
      return this.builds.get(key) ?? this.builds.set(key, await this.compile(texts, flags));
    };
    // OpenCL sets a program's variables only when it loads the program, so each run needs a copy.
    const fresh = () =>
      kernelsFor(
        usesProgramVariables(model, kernelsOf(plan)) ? `\nkernel void clpad_copy_${this.copies++}(void) {}\n` : '',
      );
    let unused: RecordedKernels | undefined = await fresh();
    const next = async () => {
      const kernels = unused ?? (await fresh());
      unused = undefined;
      return kernels;
    };
    return new Recording(question, model, table, next, this.deviceBuffers);
  }

  private async compile(texts: Parameters<Builder['buildTexts']>[0], flags: string[]): Promise<RecordedKernels> {
    const copy = process.env.CLPAD_RECORDED_SOURCE;
    if (copy) await writeFile(copy, texts.map(({ text }) => text).join('\n'));
    using owner = new Owner();
    const { program, kernelName, diagnostics, stages, error } = await this.builder.buildTexts(texts, flags);
    if (stages.some(({ log }) => log.includes(macroMismatch))) throw new WrongMacros();
    if (!program) {
      const {
        message = error?.message,
        file,
        line = 1,
        column = 1,
      } = diagnostics.find(({ severity }) => severity === 'error') ?? {};
      throw new NotFollowed(
        `this code, whose recorded form does not build (${message})`,
        file ? { file, line, column } : undefined,
      );
    }
    owner.own(program);
    const kernels = new Map(
      program.kernelNames.map((name) => [kernelName(name), owner.own(program.createKernel(name))]),
    );
    const owned = owner.move();
    return { kernels, [Symbol.dispose]: () => dispose(owned) };
  }

  private async askMacros(names: string[], flags: string[]): Promise<string> {
    const { session } = this;
    using program = (await session.tryBuildHelper(macroProbe(names), flags.join(' '))).program;
    if (!program) throw new NotFollowed("which macros this device's compiler defines");
    using kernel = program.createKernel('clpad_macros');
    using output = session.createBuffer(probeBytes);
    dispose(session.queue.launch(kernel.setArgs([output]), { global: [probeBytes] }));
    return Buffer.from(await session.queue.readBytes(output, 0, probeBytes)).toString();
  }
}
