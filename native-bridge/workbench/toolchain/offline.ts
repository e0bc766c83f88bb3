import { parseDiagnostics } from '../../../core/build/diagnostics';
import { flagsFor, mayHaveUnevenGroups } from '../../../core/build/flags';
import type { BuildReport, BuildStage } from '../../../core/build/report';
import type { Job } from '../../../core/contract/job';
import type { OfflineReport } from '../../../core/contract/nvidia';
import { createGuesser } from '../../../core/guess/guesser';
import { maxGroupSize } from '../../../core/nvidia/architectures';
import { assemblerSettings } from '../../../core/nvidia/assembler';
import { largestGroup } from '../../../core/nvidia/occupancy';
import { offlineTraits } from '../../../core/nvidia/offline-device';
import { parsePtxasLog } from '../../../core/nvidia/ptxas-log';
import { Refusal } from '../../../core/outcome';
import { makePlan } from '../../../core/plan/make-plan';
import { Recent } from '../../../core/recent';
import { predefinedMacros } from '../../../core/source/predefined';
import { offerChoices } from '../../../core/text';
import { describeDataFile } from '../../worker/data/describe';
import { digest } from '../../common/program/digest';
import { loadProject } from '../../common/program/project';
import { takeSnapshot } from '../../common/program/snapshot';
import { assemble } from './assemble';
import { type Compiled, type CompileRequest, compileToPtx } from './clang';
import type { Toolchain } from './toolchain';

/** What clang leaves to the device's driver. */
const driverMacros = ['__OPENCL_VERSION__', '__IMAGE_SUPPORT__', '__NV_CL_C_VERSION'];

/** Builds for NVIDIA without NVIDIA's driver, from the same snapshot that a driver would get. */
export class OfflineCompiler {
  /** A new register cap needs only ptxas. */
  private readonly compiled = new Recent<string, Compiled>(4);

  constructor(private readonly tools: Toolchain) {}

  async build(job: Job, arch: string, signal: AbortSignal): Promise<OfflineReport> {
    const startMs = performance.now();
    const project = loadProject(job);
    if (project.binary !== undefined || project.libraries.length > 0)
      throw new Refusal(
        'The offline target builds from source, and this pad names a saved binary or library. Open the source.',
      );
    const [targets] = await Promise.all([this.tools.targets('ptxas', signal), this.tools.targets('clang', signal)]);
    if (!targets.includes(arch))
      throw new Refusal(`The installed ptxas has no target "${arch}". ${offerChoices(arch, targets)}`);

    const device = offlineTraits(arch);
    const flags = flagsFor(device, project);
    const predefined = predefinedMacros(device, flags);
    const snapshot = takeSnapshot(project, predefined);
    const macros = Object.fromEntries(Object.entries(predefined).filter(([name]) => driverMacros.includes(name)));
    const { program, ...front } = await this.compile({ snapshot, flags: project.flags, arch, macros }, signal);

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
    const build: BuildReport = {
      succeeded: built !== undefined,
      key: digest('offline', arch, ...flags, ...snapshot.units.map(({ key }) => key)),
      log: stages.map(({ log }) => log).join(''),
      stages,
      diagnostics: [...front.diagnostics, ...parseDiagnostics(assembled?.log ?? '', () => undefined)],
      kernels: (built?.kernels ?? []).map((kernel) => {
        const used = resources.get(kernel.name);
        const largest = largestGroup(arch, used?.registers ?? 0) ?? maxGroupSize;
        return { ...kernel, resources: used, staticLocalBytes: used?.localBytes ?? 0, maxGroupSize: largest };
      }),
      durationNs: elapsedNs(startMs),
      nvidia: built && { compiler: 'offline', arch, ptx: built.ptx },
    };
    const { sources, padFile } = project;
    const files = {
      pad: padFile,
      sources,
      headers: snapshot.files.filter((file) => !sources.includes(file)),
      data: [],
    };
    if (!built) {
      const {
        message = build.log.trim(),
        file,
        line,
        column,
      } = build.diagnostics.find(({ severity }) => severity === 'error') ?? {};
      return {
        status: 'build-failed',
        message: `The offline build failed: ${message}`,
        file,
        line,
        column,
        files,
        build,
      };
    }

    // Occupancy needs the launch's group size and `local` arguments.
    const { form } = await makePlan({
      ...project,
      device,
      kernels: build.kernels,
      guesser: createGuesser(),
      mayHaveUnevenGroups: mayHaveUnevenGroups(flags),
      describeFile: describeDataFile,
    });
    return { status: 'ok', files, build, form, linkedPtx: built.linkedPtx };
  }

  private async compile(request: CompileRequest, signal: AbortSignal): Promise<Compiled> {
    const key = digest(request.arch, ...request.flags, ...request.snapshot.units.map((unit) => unit.key));
    const known = this.compiled.get(key);
    if (known) return { ...known, stages: known.stages.map((stage) => ({ ...stage, reused: true })) };
    const compiled = await compileToPtx(this.tools, request, signal);
    return compiled.program ? this.compiled.set(key, compiled) : compiled;
  }
}

const elapsedNs = (startMs: number) => Math.round((performance.now() - startMs) * 1e6);
