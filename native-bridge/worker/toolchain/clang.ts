import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import builtIns from '../../../assets/kernels/offline-builtins.cl';
import { parseDiagnostics } from '../../../core/build/diagnostics';
import { isNvidiaFlag } from '../../../core/build/options';
import type { BuildStage, Diagnostic } from '../../../core/build/report';
import { capabilityOf } from '../../../core/nvidia/architectures';
import { repairClangPtx, withoutLineInformation } from '../../../core/nvidia/clang-ptx';
import { restoreInlining, tagInlinedLocations } from '../../../core/nvidia/llvm-inlining';
import { type DeclaredKernel, kernelsInIr } from '../../../core/nvidia/llvm-kernels';
import { renamePtxFiles } from '../../../core/nvidia/ptx-text';
import type { Snapshot, SnapshotUnit } from '../../common/program/snapshot';
import { StagingFolder } from '../../common/program/staging';
import { inScratchFolder, runTool } from '../../common/process/tools';
import type { Toolchain } from './toolchain';

export interface Compiled {
  stages: BuildStage[];
  diagnostics: Diagnostic[];
  /** Missing when the program does not compile. `linkedPtx` has line information. */
  program?: { ptx: string; linkedPtx: string; kernels: DeclaredKernel[] };
}

export interface CompileRequest {
  snapshot: Snapshot;
  flags: string[];
  arch: string;
  /** Macros that NVIDIA's compiler defines and clang does not. */
  macros: Record<string, string>;
}

/** What NVIDIA's devices have, and clang's NVIDIA target leaves off. */
const features = ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics', '__opencl_c_images'];

const passOn = (...options: string[]) => options.flatMap((option) => ['-Xclang', option]);
const withoutOptimising = passOn('-disable-llvm-passes');

/** Drops clang's stack dump and its plea for a bug report. */
const withoutCrashReport = (log: string) => log.replace(/^PLEASE submit a bug report[^]*/m, '');

/** Compiles the sources to one optimised module of LLVM's IR, which has the signatures and the inlining, then to PTX. */
export async function compileToPtx(tools: Toolchain, request: CompileRequest, signal: AbortSignal): Promise<Compiled> {
  const { snapshot, arch } = request;
  const libclc = tools.path('libclc');
  // PTX for an older architecture is good for every newer one.
  const march = (await tools.targets('clang', signal)).findLast((name) => capabilityOf(name) <= capabilityOf(arch));
  const flags = request.flags.filter(
    (flag) => !isNvidiaFlag(flag) && !/^-(g$|enable-link-options|f(no-)?bin-)/.test(flag),
  );
  const common = [
    '--target=nvptx64-unknown-nvcl',
    `-march=${march}`,
    flags.includes('-cl-opt-disable') ? '-O0' : '-O3',
    '-nogpulib',
    '-gline-directives-only',
    '-fno-dwarf-directory-asm',
    '-fno-crash-diagnostics',
    '-Qunused-arguments',
    '-Wno-linker-warnings',
    '-Wno-unknown-cuda-version',
    ...flags,
  ];
  const frontEnd = [
    '-cl-kernel-arg-info',
    ...Object.entries(request.macros).map(([name, value]) => `-D${name}=${value}`),
    ...passOn(`-cl-ext=${features.map((name) => `+${name}`).join()}`, '-mlink-builtin-bitcode', libclc),
    '-emit-llvm',
  ];
  // OpenCL allows the quick float division and square root, and NVIDIA's driver uses them.
  const backEnd = flags.includes('-cl-fp32-correctly-rounded-divide-sqrt')
    ? []
    : ['-mllvm', '-nvptx-prec-divf32=1', '-mllvm', '-nvptx-prec-sqrtf32=0'];

  return inScratchFolder(async (folder) => {
    const compiled: Compiled = { stages: [], diagnostics: [] };
    async function clang(kind: BuildStage['kind'], args: string[], unit?: SnapshotUnit): Promise<boolean> {
      const startMs = performance.now();
      const { succeeded, stderr } = await runTool(tools.path('clang'), [...common, ...args], { folder, signal });
      const log = withoutCrashReport(stderr);
      const diagnostics = parseDiagnostics(log, unit?.locate ?? (() => undefined));
      compiled.diagnostics.push(
        ...diagnostics.map((item) => ({ ...item, message: snapshot.restoreNames(item.message) })),
      );
      compiled.stages.push({
        kind,
        file: unit?.source,
        text: unit?.text,
        options: [...common, ...args].join(' '),
        log: snapshot.restoreNames(log),
        durationNs: Math.round((performance.now() - startMs) * 1e6),
        reused: false,
      });
      return succeeded;
    }

    const staging = new StagingFolder(folder);
    await writeFile(join(folder, 'builtins.h'), `#pragma clang system_header\n${builtIns}`);
    const isSingle = snapshot.units.length === 1;
    let succeeded = true;
    for (const [index, unit] of snapshot.units.entries()) {
      staging.hold(unit);
      await writeFile(join(folder, 'program.cl'), unit.text);
      const output = isSingle ? ['-S', '-o', 'program.ll'] : [...withoutOptimising, '-c', '-o', `${index}.bc`];
      succeeded =
        (await clang('compile', [...frontEnd, '-include', 'builtins.h', 'program.cl', ...output], unit)) && succeeded;
    }
    if (succeeded && !isSingle) {
      const others = snapshot.units.slice(1).flatMap((_, index) => passOn('-mlink-bitcode-file', `${index + 1}.bc`));
      succeeded = await clang('link', ['-emit-llvm', ...others, '0.bc', '-S', '-o', 'program.ll']);
    }
    if (!succeeded) return compiled;

    const irPath = join(folder, 'program.ll');
    const { ir, chains } = tagInlinedLocations(await readFile(irPath, 'utf8'));
    await writeFile(irPath, ir);
    if (!(await clang('build', [...withoutOptimising, ...backEnd, 'program.ll', '-S', '-o', 'program.ptx'])))
      return compiled;

    const kernels = kernelsInIr(ir);
    const { ptx, missingBuiltIns } = repairClangPtx(await readFile(join(folder, 'program.ptx'), 'utf8'), kernels);
    if (missingBuiltIns.length > 0) {
      const message = `libclc has no ${missingBuiltIns.join(', ')} for NVIDIA. The offline build leaves a call in its place, so expect other figures from the driver.`;
      compiled.diagnostics.push({ severity: 'warning', message });
    }
    const inlined = restoreInlining(ptx, chains);
    const linkedPtx = renamePtxFiles(inlined, (path) => snapshot.userPath(path) ?? '');
    return { ...compiled, program: { ptx: withoutLineInformation(inlined), linkedPtx, kernels } };
  });
}
