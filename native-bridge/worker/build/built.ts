import { buildFailure } from '../../../core/build/failure';
import type { BuildReport, Diagnostic } from '../../../core/build/report';
import { emulatorLimit, isEmulatorLimit } from '../../../core/check/emulator-limit';
import { largestGroup } from '../../../core/nvidia/occupancy';
import { parsePtxasLog } from '../../../core/nvidia/ptxas-log';
import { type Failure, Refusal } from '../../../core/outcome';
import type { ProgramModel } from '../../../core/source/model';
import type { KernelArg, KernelInfo } from '../../../core/types/signature';
import { ClError } from '../../opencl/errors';
import type { Kernel } from '../../opencl/kernel';
import { Owner } from '../../opencl/owned';
import type { Program } from '../../opencl/program';
import { takeOutput } from '../output';
import type { Compiled, Compiler } from './compiler';
import { ProgramInstances } from './instances';
import { nvidiaReport } from './nvidia-report';

/** A finished build, good or bad. */
export interface Built extends Disposable {
  report: BuildReport;
  failure?: Failure;
  /** Why a good build has no program: it needs binaries that the user has not yet asked to load. */
  withheld?: Failure;
  program?: Program;
  /** By the user's names for them. */
  kernels: Map<string, Kernel>;
  /** Resets the program's variables, by replacing what `kernels` holds. */
  instances?: ProgramInstances;
  /** The compiler reads a double literal as a float, whether or not it says so. */
  cutsDoubles?: boolean;
  model?: ProgramModel;
  flags: string[];
}

export interface Finishing {
  key: string;
  flags: string[];
  startMs: number;
  model?: ProgramModel;
  /** Each kernel's arguments. */
  describe(kernels: Map<string, Kernel>): Promise<Map<string, KernelArg[]>>;
  /** Makes the program again, with variables of its own. */
  makeCopy?(this: void, program: Program, serial: number): Promise<Compiled>;
  /** Adds to the compiler's diagnostics. */
  explain?(diagnostics: Diagnostic[], succeeded: boolean): Promise<Pick<BuildReport, 'diagnostics' | 'unexplained'>>;
}

const joinLogs = ({ stages }: Compiled) =>
  stages
    .filter(({ log }) => log.trim())
    .map(({ kind, file, log }) =>
      stages.length > 1 ? `--- ${kind}${file ? ` ${file}` : ''}\n${log.trimEnd()}\n` : log,
    )
    .join('');

function appendLog({ stages }: Compiled, text: string): void {
  const last = stages.at(-1);
  if (last && text) last.log = `${last.log.trimEnd()}\n${text}\n`.trimStart();
}

/** Oclgrind finds an undefined function only here, and names it only on stderr. */
function createKernels(compiler: Compiler, compiled: Compiled, owner: Owner): Map<string, Kernel> {
  const { program } = compiled;
  try {
    return new Map(
      program?.kernelNames.map((name) => [compiler.quirks.userName(name), owner.own(program.createKernel(name))]),
    );
  } catch (error) {
    if (!(error instanceof ClError)) throw error;
    const { driverOutput } = takeOutput();
    const reason = /^(?!OCLGRIND|When creating)\S.*/m.exec(driverOutput)?.[0];
    appendLog(compiled, driverOutput.trim());
    if (reason && isEmulatorLimit(reason)) {
      throw Refusal.of(emulatorLimit(reason, /^When creating kernel '(.*)'/m.exec(driverOutput)?.[1]));
    }
    if (reason) compiled.diagnostics.push({ severity: 'error', message: reason });
    compiled.error = error;
    return new Map();
  }
}

/** Makes the kernels of a compiled program, and says all that is known about it. Takes over the program. */
export async function finishBuild(compiler: Compiler, compiled: Compiled, how: Finishing): Promise<Built> {
  using owner = new Owner();
  const { traits } = compiler.session;
  if (compiled.program) owner.own(compiled.program);
  const kernels = createKernels(compiler, compiled, owner);
  const { error } = compiled;
  const program = error ? undefined : compiled.program;

  let nvidia: BuildReport['nvidia'];
  if (program && traits.nvidiaArch) {
    const { ptx, missingLog } = await nvidiaReport(compiler, program, joinLogs(compiled), how.flags);
    appendLog(compiled, missingLog);
    nvidia = { compiler: 'driver', arch: traits.nvidiaArch, ptx };
  }
  const log = joinLogs(compiled);
  const allResources = nvidia && parsePtxasLog(log);
  const args = await how.describe(kernels);
  const infos = [...kernels].map(([name, kernel]): KernelInfo => {
    const resources = allResources?.get(name);
    const required = kernel.groupInfo('requiredSize');
    // NVIDIA's driver answers 256 for every kernel.
    const byRegisters = nvidia && (resources ? largestGroup(nvidia.arch, resources.registers) : undefined);
    return {
      name,
      args: args.get(name) ?? [],
      requiredGroupSize: required[0] > 0 ? required : undefined,
      maxGroupSize: nvidia ? (byRegisters ?? traits.maxGroupSize) : kernel.groupInfo('maxSize')[0],
      staticLocalBytes: resources?.localBytes ?? kernel.groupInfo('localBytes')[0],
      resources,
    };
  });

  const { diagnostics, unexplained } = (await how.explain?.(compiled.diagnostics, !error)) ?? {
    diagnostics: compiled.diagnostics,
  };
  if (error && !diagnostics.some(({ severity }) => severity === 'error')) {
    diagnostics.push({ severity: 'error', message: error.message });
  }
  const durationNs = Math.round((performance.now() - how.startMs) * 1e6);
  const { makeCopy } = how;
  const instances =
    program &&
    makeCopy &&
    owner.own(new ProgramInstances(kernels, compiler.quirks, (serial) => makeCopy(program, serial)));
  const owned = owner.move();
  return {
    report: {
      succeeded: !error,
      key: how.key,
      log,
      stages: compiled.stages,
      diagnostics,
      unexplained,
      kernels: infos,
      durationNs,
      nvidia,
    },
    failure: error && buildFailure(diagnostics),
    program,
    kernels,
    instances,
    model: how.model,
    flags: how.flags,
    [Symbol.dispose]: () => owned[Symbol.dispose](),
  };
}
