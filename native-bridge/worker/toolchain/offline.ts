import { parseDiagnostics } from '../../../core/build/diagnostics';
import { buildFailure } from '../../../core/build/failure';
import { flagsFor } from '../../../core/build/flags';
import type { BuildReport, BuildStage, Diagnostic } from '../../../core/build/report';
import type { BundledJob } from '../../../core/contract/job';
import { maxGroupSize } from '../../../core/nvidia/architectures';
import { assemblerSettings } from '../../../core/nvidia/assembler';
import { largestGroup } from '../../../core/nvidia/occupancy';
import { offlineTraits } from '../../../core/nvidia/offline-device';
import { parsePtxasLog, withoutFiguresFor } from '../../../core/nvidia/ptxas-log';
import { describeUnresolved, type UnresolvedCalls } from '../../../core/nvidia/unresolved';
import { attempt, Refusal } from '../../../core/outcome';
import { Recent } from '../../../core/recent';
import type { ProgramModel } from '../../../core/source/model';
import { predefinedMacros } from '../../../core/source/predefined';
import { offerChoices } from '../../../core/text';
import type { KernelInfo } from '../../../core/types/signature';
import { digest } from '../../common/program/digest';
import type { Project } from '../../common/program/project';
import { takeSnapshot } from '../../common/program/snapshot';
import type { Reached } from '../../common/protocol/task';
import type { OfflineReport } from '../../common/protocol/toolchain';
import { explainFromBundle } from '../../common/source/explain';
import { loadModel } from '../../common/source/load-model';
import { ArgumentTypes } from '../build/argument-types';
import { type BuildResult, prepare } from '../prepare';
import { assemble } from './assemble';
import { type Compiled, type CompileRequest, compileToPtx, kernelsWith } from './clang';
import { refuseOtherLanguages } from './dialect';
import type { Toolchain } from './toolchain';

type Program = NonNullable<Compiled['program']>;

const elapsedNs = (startMs: number) => Math.round((performance.now() - startMs) * 1e6);

/** The user's own overloads have mangled names, as built-ins do. One that is called and never defined is an error. */
function undefinedOverloads(unresolved: UnresolvedCalls, { units }: ProgramModel): Diagnostic[] {
  const prototypes = units
    .flatMap(({ functions }) => functions)
    .filter(({ isDefinition, attributes }) => !isDefinition && attributes.some(({ name }) => name === 'overloadable'));
  return [...new Set(Object.values(unresolved).flat())].flatMap((name) => {
    const prototype = prototypes.findLast((entry) => entry.name === name);
    return prototype
      ? [{ ...prototype.position, severity: 'error', message: `${name} is called, and never defined.` }]
      : [];
  });
}

/** Builds for NVIDIA without NVIDIA's driver, from the same snapshot that a driver would get. */
export class OfflineCompiler {
  /** A new register cap needs only ptxas. */
  private readonly compiled = new Recent<string, Compiled>(4);
  private readonly types = new ArgumentTypes();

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
    refuseOtherLanguages(project.flags);
    const [targets] = await Promise.all([this.tools.targets('ptxas', signal), this.tools.targets('clang', signal)]);
    if (!targets.includes(arch))
      throw new Refusal(`The installed ptxas has no target "${arch}". ${offerChoices(arch, targets)}`);

    const traits = offlineTraits(arch);
    const flags = flagsFor(traits, project);
    const predefined = predefinedMacros(traits, flags);
    const snapshot = takeSnapshot(project, predefined);
    const request = { snapshot, flags: project.flags, arch, language: Number(predefined.__OPENCL_C_VERSION__) };
    // clang works in a process of its own while this one parses.
    const [{ program, ...front }, model] = await Promise.all([
      this.compile(request, signal),
      loadModel(snapshot.units.map(({ input }) => input)),
    ]);
    const errors = program ? undefinedOverloads(program.unresolved, model) : [];
    const back = program && errors.length === 0 ? await this.finish(program, request, flags, model, signal) : undefined;

    const built = back?.kernels && program;
    const succeeded = built !== undefined;
    const stages = [...front.stages, ...(back ? [back.stage] : [])];
    const log = stages.map((stage) => stage.log).join('');
    const diagnostics = [...front.diagnostics, ...errors, ...parseDiagnostics(back?.stage.log ?? '', () => undefined)];
    if (!succeeded && !diagnostics.some(({ severity }) => severity === 'error'))
      diagnostics.push({ severity: 'error', message: log.trim() });
    const report: BuildReport = {
      succeeded,
      key: digest('offline', arch, ...flags, ...snapshot.units.map(({ key }) => key)),
      log,
      stages,
      ...(await explainFromBundle({ project, model, traits, succeeded, diagnostics })),
      kernels: back?.kernels ?? [],
      durationNs: elapsedNs(startMs),
      nvidia: built && {
        compiler: 'offline',
        arch,
        ptx: built.ptx,
        ...(Object.keys(built.unresolved).length > 0 && { unresolved: built.unresolved }),
      },
    };
    return {
      report,
      model,
      linkedPtx: built?.linkedPtx,
      failure: built ? undefined : buildFailure(report.diagnostics),
    };
  }

  /** Has ptxas report on the kernels while clang lays out their arguments. `kernels` is missing if ptxas refuses. */
  private async finish(
    program: Program,
    request: CompileRequest,
    flags: string[],
    model: ProgramModel,
    signal: AbortSignal,
  ): Promise<{ stage: BuildStage; kernels?: KernelInfo[] }> {
    const { arch } = request;
    const startMs = performance.now();
    const [{ options, log, cubin }, args] = await Promise.all([
      assemble(this.tools, program.linkedPtx, assemblerSettings(arch, flags.join(' ')), signal),
      this.types.resolve(program.kernels, { ...request, model }, async (probe, read) => {
        const answers = await kernelsWith(this.tools, { ...request, flags: probe.flags }, probe, signal);
        const sizes = new Map(answers?.map(({ name, requiredGroupSize }) => [name, requiredGroupSize]));
        return answers && read((name) => sizes.get(name) ?? [0, 0, 0]);
      }),
    ]);
    const unresolved = Object.keys(program.unresolved);
    const warning = cubin && unresolved.length > 0 ? `warning: ${describeUnresolved(program.unresolved)}\n` : '';
    const stage: BuildStage = {
      kind: 'build',
      options: options.join(' '),
      log: warning + withoutFiguresFor(log, unresolved),
      durationNs: elapsedNs(startMs),
      reused: false,
    };
    const reported = parsePtxasLog(log);
    const describe = (kernel: Program['kernels'][number]): KernelInfo => {
      const resources = unresolved.includes(kernel.name) ? undefined : reported.get(kernel.name);
      return {
        ...kernel,
        args: args.get(kernel.name) ?? [],
        resources,
        // No built-in adds to this.
        staticLocalBytes: reported.get(kernel.name)?.localBytes ?? 0,
        maxGroupSize: largestGroup(arch, resources?.registers ?? 0) ?? maxGroupSize,
      };
    };
    return { stage, kernels: cubin && program.kernels.map(describe) };
  }

  private async compile(request: CompileRequest, signal: AbortSignal): Promise<Compiled> {
    const key = digest(request.arch, ...request.flags, ...request.snapshot.units.map((unit) => unit.key));
    const known = this.compiled.get(key);
    if (known) return { ...known, stages: known.stages.map((stage) => ({ ...stage, reused: true })) };
    const compiled = await compileToPtx(this.tools, request, signal);
    return compiled.program ? this.compiled.set(key, compiled) : compiled;
  }
}
