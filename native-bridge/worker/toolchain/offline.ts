import { parseDiagnostics } from '../../../core/build/diagnostics';
import { buildFailure } from '../../../core/build/failure';
import { flagsFor } from '../../../core/build/flags';
import type { BuildReport, BuildStage } from '../../../core/build/report';
import type { BundledJob } from '../../../core/contract/job';
import type { OfflineReport } from '../../../core/contract/nvidia';
import { maxGroupSize } from '../../../core/nvidia/architectures';
import { assemblerSettings } from '../../../core/nvidia/assembler';
import { largestGroup } from '../../../core/nvidia/occupancy';
import { offlineTraits } from '../../../core/nvidia/offline-device';
import { parsePtxasLog } from '../../../core/nvidia/ptxas-log';
import { attempt, Refusal } from '../../../core/outcome';
import { Recent } from '../../../core/recent';
import { predefinedMacros } from '../../../core/source/predefined';
import { offerChoices } from '../../../core/text';
import { digest } from '../../common/program/digest';
import type { Project } from '../../common/program/project';
import { takeSnapshot } from '../../common/program/snapshot';
import type { Reached } from '../../common/protocol/task';
import { explainFromBundle } from '../../common/source/explain';
import { loadModel } from '../../common/source/load-model';
import { type BuildResult, prepare } from '../prepare';
import { assemble } from './assemble';
import { type Compiled, type CompileRequest, compileToPtx } from './clang';
import type { Toolchain } from './toolchain';

/** What clang leaves to the device's driver. */
const driverMacros = ['__OPENCL_VERSION__', '__IMAGE_SUPPORT__', '__NV_CL_C_VERSION'];

const elapsedNs = (startMs: number) => Math.round((performance.now() - startMs) * 1e6);

/** Builds for NVIDIA without NVIDIA's driver, from the same snapshot that a driver would get. */
export class OfflineCompiler {
  /** A new register cap needs only ptxas. */
  private readonly compiled = new Recent<string, Compiled>(4);

  constructor(private readonly tools: Toolchain) {}

  async prepare(job: BundledJob, arch: string, signal: AbortSignal): Promise<OfflineReport> {
    const reached: Reached = {};
    const compiler = { traits: offlineTraits(arch), build: (project: Project) => this.build(project, arch, signal) };
    const ending = await attempt(async () => {
      const { built } = await prepare(job, compiler, (parts) => Object.assign(reached, parts));
      return { linkedPtx: built.linkedPtx };
    });
    return { ...reached, ...ending };
  }

  private async build(
    project: Project,
    arch: string,
    signal: AbortSignal,
  ): Promise<BuildResult & { linkedPtx?: string }> {
    const startMs = performance.now();
    if (project.binary !== undefined || project.libraries.length > 0)
      throw new Refusal(
        'The offline target builds from source, and this pad names a saved binary or library. Open the source.',
      );
    const [targets] = await Promise.all([this.tools.targets('ptxas', signal), this.tools.targets('clang', signal)]);
    if (!targets.includes(arch))
      throw new Refusal(`The installed ptxas has no target "${arch}". ${offerChoices(arch, targets)}`);

    const traits = offlineTraits(arch);
    const flags = flagsFor(traits, project);
    const predefined = predefinedMacros(traits, flags);
    const snapshot = takeSnapshot(project, predefined);
    const macros = Object.fromEntries(Object.entries(predefined).filter(([name]) => driverMacros.includes(name)));
    // clang works in a process of its own while this one parses.
    const [{ program, ...front }, model] = await Promise.all([
      this.compile({ snapshot, flags: project.flags, arch, macros }, signal),
      loadModel(snapshot.units.map(({ input }) => input)),
    ]);

    const assemblyStartMs = performance.now();
    const assembled =
      program && (await assemble(this.tools, program.linkedPtx, assemblerSettings(arch, flags.join(' ')), signal));
    const stages: BuildStage[] = [...front.stages];
    if (assembled) {
      const { options, log } = assembled;
      stages.push({
        kind: 'build',
        options: options.join(' '),
        log,
        durationNs: elapsedNs(assemblyStartMs),
        reused: false,
      });
    }
    const resources = parsePtxasLog(assembled?.log ?? '');
    const built = assembled?.cubin && program;
    const succeeded = built !== undefined;
    const log = stages.map((stage) => stage.log).join('');
    const diagnostics = [...front.diagnostics, ...parseDiagnostics(assembled?.log ?? '', () => undefined)];
    if (!succeeded && !diagnostics.some(({ severity }) => severity === 'error'))
      diagnostics.push({ severity: 'error', message: log.trim() });
    const report: BuildReport = {
      succeeded,
      key: digest('offline', arch, ...flags, ...snapshot.units.map(({ key }) => key)),
      log,
      stages,
      ...(await explainFromBundle({ project, model, traits, succeeded, diagnostics })),
      kernels: (built?.kernels ?? []).map((kernel) => {
        const used = resources.get(kernel.name);
        const largest = largestGroup(arch, used?.registers ?? 0) ?? maxGroupSize;
        return { ...kernel, resources: used, staticLocalBytes: used?.localBytes ?? 0, maxGroupSize: largest };
      }),
      durationNs: elapsedNs(startMs),
      nvidia: built && { compiler: 'offline', arch, ptx: built.ptx },
    };
    return {
      report,
      model,
      linkedPtx: built?.linkedPtx,
      failure: built ? undefined : buildFailure(report.diagnostics),
    };
  }

  private async compile(request: CompileRequest, signal: AbortSignal): Promise<Compiled> {
    const key = digest(request.arch, ...request.flags, ...request.snapshot.units.map((unit) => unit.key));
    const known = this.compiled.get(key);
    if (known) return { ...known, stages: known.stages.map((stage) => ({ ...stage, reused: true })) };
    const compiled = await compileToPtx(this.tools, request, signal);
    return compiled.program ? this.compiled.set(key, compiled) : compiled;
  }
}
