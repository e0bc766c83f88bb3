import { flagsFor } from '../../../core/build/flags';
import { assemblerFlags } from '../../../core/build/options';
import type { Diagnostic } from '../../../core/build/report';
import { lazy } from '../../../core/lazy';
import { Mutex } from '../../../core/mutex';
import { renamePtxFiles, cleanPtx } from '../../../core/nvidia/ptx-text';
import { Refusal } from '../../../core/outcome';
import { hasDoubles, isAboutCutLiteral, lacksDoublePragma } from '../../../core/run/doubles';
import type { ProgramModel } from '../../../core/source/model';
import { predefinedMacros } from '../../../core/source/predefined';
import { dispose } from '../../opencl/owned';
import type { Program } from '../../opencl/program';
import type { DeviceSession } from '../../opencl/session';
import { digest } from '../../common/program/digest';
import type { BundledProject, Project } from '../../common/program/project';
import { type SnapshotUnit, takeSnapshot } from '../../common/program/snapshot';
import { explainFromBundle } from '../../common/source/explain';
import { loadModel } from '../../common/source/load-model';
import { giveUp } from '../give-up';
import { rehearse } from '../rehearse';
import { binaryFile, buildBinary, describeBinary, identityOf, notYetLoaded } from './binaries';
import { type Built, finishBuild } from './built';
import { type Compiled, Compiler, type Recipe } from './compiler';
import { traitsWithNewerLanguage } from './newer-language';
import { Signatures } from './signatures';
import { linkWarnings, notDescribed, notLinked, withoutCode } from './unlinked';

/** A build whose inputs have been read. */
export interface Order {
  /** Equal for the same input on the same device. */
  key: string;
  /** The caller owns the result. */
  make(): Promise<Built>;
}

/** How far the user has gone: a file was only opened or edited, they asked to build it, or they asked to run it. */
export type Asked = 'nothing' | 'build' | 'run';

/** Builds projects on one device, one at a time. */
export class Builder implements Disposable {
  private readonly compiler: Compiler;
  private readonly signatures: Signatures;
  private readonly mutex = new Mutex();
  private last: Built | undefined;
  private readonly cutsWithoutPragma = lazy(async () => {
    const source = 'kernel void clpad_literals(void) { char fits[sizeof(1.0) == 4 ? 1 : -1]; }';
    using program = (await this.session.tryBuildHelper(source, '-cl-std=CL1.1')).program;
    return program !== undefined;
  });

  constructor(private readonly session: DeviceSession) {
    this.compiler = new Compiler(session);
    this.signatures = new Signatures(this.compiler);
  }

  /** Binaries reach the driver only when asked for, and nothing that could run code happens before a run is. */
  order(project: BundledProject, asked: Asked): Order {
    const { session, compiler } = this;
    const mayLink = asked === 'run' || !compiler.quirks.mayRunCodeWhenLinking;
    const mayLoad = mayLink && asked !== 'nothing';
    const identity = Object.values(identityOf(session));
    if (project.binary !== undefined) {
      const { binary } = project;
      const file = binaryFile(binary, project, session);
      const flags = flagsFor(session.traits, project);
      const key = digest(...identity, file.digest, JSON.stringify(project.pad.signatures ?? []), ...flags);
      const make = async () =>
        mayLoad
          ? buildBinary(compiler, project, binary, await file.read(), flags, key)
          : describeBinary(project, await file.read(), session, `${key}-unloaded`);
      return { key, make: () => this.mutex.run(make) };
    }
    const recipe = this.recipe(project, (project.libraries.length > 0 ? mayLoad : mayLink) ? 'executable' : 'objects');
    const { snapshot, libraries, flags, goal } = recipe;
    const key = digest(
      ...identity,
      ...snapshot.units.map((unit) => unit.key),
      ...libraries.map((library) => library.digest),
      ...flags,
    );
    const make = () =>
      goal === 'objects'
        ? this.buildUnlinked(project, recipe, `${key}-unlinked`)
        : this.buildSources(project, recipe, key);
    return { key, make: () => this.mutex.run(make) };
  }

  /** The result stays this builder's, and lasts until it builds something else. */
  async build(order: Order): Promise<Built> {
    const { last } = this;
    // A failure's fixes depend on the pad's text, which the key leaves out.
    if (last?.report.key === order.key && !last.failure) {
      return {
        ...last,
        report: { ...last.report, stages: last.report.stages.map((stage) => ({ ...stage, reused: true })) },
      };
    }
    const built = await order.make();
    dispose(this.last);
    return (this.last = built);
  }

  library(project: BundledProject): Promise<Uint8Array> {
    return this.binaryOf(this.recipe(project, 'library'));
  }

  /** A second build, so that line information never touches the code that is timed or saved. */
  async linePtx(project: BundledProject): Promise<string> {
    const recipe = this.recipe(project, 'executable');
    const binary = await this.binaryOf({ ...recipe, flags: [...recipe.flags, '-nv-line-info'] });
    return renamePtxFiles(cleanPtx(binary), (path) => recipe.snapshot.userPath(path) ?? '');
  }

  /** Builds sources of our own making, which include nothing. The caller owns the program. */
  async buildTexts(texts: Pick<SnapshotUnit, 'text' | 'locate'>[], flags: string[]) {
    const units = texts.map((unit, at) => ({
      ...unit,
      source: `recorded-${at}.cl`,
      key: digest(unit.text),
      headers: () => [],
    }));
    const snapshot = { units, restoreNames: (text: string) => text };
    const compiled = await this.mutex.run(() =>
      this.compiler.make({ snapshot, flags, libraries: [], goal: 'executable', isBare: true }),
    );
    return { ...compiled, kernelName: this.compiler.quirks.userName };
  }

  [Symbol.dispose](): void {
    dispose(this.last, this.compiler);
  }

  private binaryOf(recipe: Recipe): Promise<Uint8Array> {
    return this.mutex.run(async () => {
      const compiled = await this.compiler.make(recipe);
      using program = compiled.program;
      if (program) return await program.binary();
      const cause = compiled.diagnostics.find(({ severity }) => severity === 'error') ?? compiled.error;
      throw new Refusal(`The build failed: ${cause?.message}`, { status: 'build-failed' });
    });
  }

  private recipe(project: BundledProject, goal: Recipe['goal']): Recipe {
    if (project.binary !== undefined) throw new Refusal('This needs source code, and the pad holds a saved binary.');
    const { traits } = this.session;
    const flags = flagsFor(traits, project);
    const libraries = project.libraries.map((path) => binaryFile(path, project, this.session));
    return { snapshot: takeSnapshot(project, predefinedMacros(traits, flags)), flags, libraries, goal };
  }

  private async buildSources(project: Project, recipe: Recipe, key: string): Promise<Built> {
    const startMs = performance.now();
    const { compiler, session } = this;
    // The driver compiles on another thread while this one parses. A program that proves too large is refused while
    // the compiler is still small.
    const compiling = compiler.make(recipe);
    void rehearse();
    const [compiled, model] = await Promise.all([
      compiling,
      loadModel(recipe.snapshot.units.map(({ input }) => input)).catch(giveUp),
    ]);
    const blamesSource = compiled.diagnostics.some(({ severity, file }) => severity === 'error' && file);
    const userFlags = recipe.flags.filter((flag) => project.flags.includes(flag));
    const refused = compiled.error && !blamesSource ? await compiler.refusedFlag(userFlags) : undefined;
    if (refused) compiled.diagnostics = [refusedOption(refused, project, session)];
    const traits = await traitsWithNewerLanguage(compiler, recipe, compiled);

    const built = await finishBuild(compiler, compiled, {
      key,
      flags: recipe.flags,
      startMs,
      model,
      describe: (kernels) => this.signatures.describe(kernels, model, recipe),
      makeCopy: (program, serial) => this.mutex.run(() => this.copyOf(program, recipe, serial)),
      explain: (diagnostics, succeeded) => explainFromBundle({ diagnostics, succeeded, model, project, traits }),
    });
    if (built.failure) return built;
    built.cutsDoubles = await this.cutsDoubles(model, recipe.flags, compiled.diagnostics);
    return built;
  }

  private async buildUnlinked(project: BundledProject, recipe: Recipe, key: string): Promise<Built> {
    const built = await this.buildSources(project, recipe, key);
    const { report, model } = built;
    if (built.failure || !model) return built;
    const standIn = withoutCode(project, model);
    using described = await this.buildSources(standIn, this.recipe(standIn, 'executable'), key);
    const isUnsafe = this.compiler.quirks.mayRunCodeWhenLinking;
    return {
      ...built,
      withheld: isUnsafe ? notLinked : notYetLoaded,
      report: {
        ...report,
        log: isUnsafe ? `${report.log.trimEnd()}\n${notLinked.message}\n`.trimStart() : report.log,
        diagnostics: [
          ...report.diagnostics,
          ...linkWarnings(project, model),
          ...(described.failure ? [notDescribed] : []),
        ],
        kernels: described.report.kernels.map((kernel) => ({ ...kernel, resources: undefined })),
        durationNs: report.durationNs + described.report.durationNs,
      },
    };
  }

  private async copyOf(program: Program, recipe: Recipe, serial: number): Promise<Compiled> {
    const { compiler } = this;
    const [unit] = recipe.snapshot.units;
    if (unit && compiler.quirks.sharesVariablesOfEqualPrograms)
      return compiler.make({ ...recipe, appended: { unit, text: `\nkernel void clpad_copy_${serial}(void) {}\n` } });
    return compiler.load(await program.binary(), assemblerFlags(recipe.flags), '');
  }

  private async cutsDoubles(model: ProgramModel, flags: string[], diagnostics: Diagnostic[]): Promise<boolean> {
    if (flags.includes('-cl-single-precision-constant')) return false;
    if (!hasDoubles(this.session.traits) || diagnostics.some(isAboutCutLiteral)) return true;
    return lacksDoublePragma(model, flags) && (await this.cutsWithoutPragma());
  }
}

function refusedOption(flag: string, { pad }: Project, { traits }: DeviceSession): Diagnostic {
  const remedy = flag.startsWith('-cl-std')
    ? `It lists ${traits.languageVersions.join(', ')}.`
    : 'Correct it or remove it.';
  const rest = pad.options
    ?.split(/(\s+)/)
    .filter((word) => word !== flag)
    .join('');
  const fixes =
    rest === pad.options
      ? []
      : [{ title: `Remove ${flag}`, padEdits: [{ path: ['options'], value: rest?.trim() || undefined }] }];
  return { severity: 'error', message: `This device's compiler refuses the option ${flag}. ${remedy}`, fixes };
}
