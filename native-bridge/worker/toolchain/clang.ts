import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseDiagnostics } from '../../../core/build/diagnostics';
import { isNvidiaFlag } from '../../../core/build/options';
import type { BuildStage, Diagnostic } from '../../../core/build/report';
import { capabilityOf } from '../../../core/nvidia/architectures';
import { hasInlineAssembly, repairClangPtx, retargetPtx, withoutLineInformation } from '../../../core/nvidia/clang-ptx';
import { restoreInlining, tagInlinedLocations } from '../../../core/nvidia/llvm-inlining';
import { type DeclaredKernel, kernelsInIr } from '../../../core/nvidia/llvm-kernels';
import { renamePtxFiles } from '../../../core/nvidia/ptx-text';
import { type UnresolvedCalls, unresolvedCalls } from '../../../core/nvidia/unresolved';
import type { Snapshot, SnapshotUnit } from '../../common/program/snapshot';
import { StagingFolder } from '../../common/program/staging';
import { inScratchFolder, runTool } from '../../common/process/tools';
import { dialectFlags, preludeFor } from './dialect';
import type { Toolchain } from './toolchain';

export interface Compiled {
  stages: BuildStage[];
  diagnostics: Diagnostic[];
  /** Missing when the program does not compile. `linkedPtx` has line information. */
  program?: { ptx: string; linkedPtx: string; kernels: DeclaredKernel[]; unresolved: UnresolvedCalls };
}

export interface CompileRequest {
  snapshot: Snapshot;
  flags: string[];
  arch: string;
  /** 300 for OpenCL C 3.0. */
  language: number;
}

const passOn = (...options: string[]) => options.flatMap((option) => ['-Xclang', option]);
const withoutOptimising = passOn('-disable-llvm-passes');

/** Drops clang's stack dump and its plea for a bug report. */
const withoutCrashReport = (log: string) => log.replace(/^PLEASE submit a bug report[^]*/m, '');

const isForClang = (flag: string) => !isNvidiaFlag(flag) && !/^-(g$|enable-link-options|f(no-)?bin-)/.test(flag);

/** What every run of clang gets. */
async function commonFlags(tools: Toolchain, { arch, flags }: CompileRequest, signal: AbortSignal): Promise<string[]> {
  // PTX for an older architecture is good for every newer one.
  const march = (await tools.targets('clang', signal)).findLast((name) => capabilityOf(name) <= capabilityOf(arch));
  return [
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
    ...dialectFlags,
    ...flags.filter(isForClang),
  ];
}

/** Writes a unit into a folder, and gives the flags that turn it into IR there. */
async function stage(staging: StagingFolder, unit: SnapshotUnit, language: number, appended = ''): Promise<string[]> {
  staging.hold(unit);
  const texts = [unit.text, appended, ...unit.headers().map(({ text }) => text)];
  await writeFile(join(staging.path, 'builtins.h'), preludeFor(language, texts));
  await writeFile(join(staging.path, 'program.cl'), unit.text + appended);
  return ['-cl-kernel-arg-info', '-emit-llvm', '-include', 'builtins.h', 'program.cl'];
}

/** The kernels of a unit with more text after it. Undefined when that does not compile. */
export async function kernelsWith(
  tools: Toolchain,
  request: CompileRequest,
  { unit, text }: { unit: SnapshotUnit; text: string },
  signal: AbortSignal,
): Promise<DeclaredKernel[] | undefined> {
  const common = await commonFlags(tools, request, signal);
  return inScratchFolder(async (folder) => {
    const source = await stage(new StagingFolder(folder), unit, request.language, text);
    const args = [...common, ...withoutOptimising, ...source, '-S', '-o', '-'];
    const { succeeded, stdout } = await runTool(tools.path('clang'), args, { folder, signal });
    return succeeded ? kernelsInIr(stdout) : undefined;
  });
}

/** Compiles the sources to one optimised module of LLVM's IR, which has the signatures and the inlining, then to PTX. */
export async function compileToPtx(tools: Toolchain, request: CompileRequest, signal: AbortSignal): Promise<Compiled> {
  const { snapshot, arch, flags, language } = request;
  const withLibclc = passOn('-mlink-builtin-bitcode', tools.path('libclc'));
  const common = await commonFlags(tools, request, signal);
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
    const isSingle = snapshot.units.length === 1;
    let succeeded = true;
    for (const [index, unit] of snapshot.units.entries()) {
      const source = await stage(staging, unit, language);
      const output = isSingle ? ['-S', '-o', 'program.ll'] : [...withoutOptimising, '-c', '-o', `${index}.bc`];
      succeeded = (await clang('compile', [...withLibclc, ...source, ...output], unit)) && succeeded;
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
    const repaired = repairClangPtx(await readFile(join(folder, 'program.ptx'), 'utf8'), kernels);
    const version = hasInlineAssembly(repaired) ? await tools.ptxVersion(signal) : undefined;
    const inlined = restoreInlining(version ? retargetPtx(repaired, version, arch) : repaired, chains);
    const ptx = withoutLineInformation(inlined);
    const linkedPtx = renamePtxFiles(inlined, (path) => snapshot.userPath(path) ?? '');
    return { ...compiled, program: { ptx, linkedPtx, kernels, unresolved: unresolvedCalls(ptx) } };
  });
}
