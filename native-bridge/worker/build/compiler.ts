import { parseDiagnostics } from '../../../core/build/diagnostics';
import type { BuildStage, Diagnostic } from '../../../core/build/report';
import { Recent } from '../../../core/recent';
import { ClError } from '../../opencl/errors';
import { dispose, Owner } from '../../opencl/owned';
import { type CompilerAnswer, Program } from '../../opencl/program';
import type { DeviceSession } from '../../opencl/session';
import { digest } from '../../common/program/digest';
import type { Snapshot, SnapshotUnit } from '../../common/program/snapshot';
import { StagingFolder } from '../../common/program/staging';
import { takeOutput } from '../output';
import { type Quirks, quirksOf } from './quirks';

/** What a compiler needs of a source. */
type Unit = Omit<SnapshotUnit, 'input'>;

/** What a compiler needs of a `Recipe`. */
type Texts = Omit<Recipe, 'snapshot'> & { snapshot: Pick<Snapshot, 'restoreNames'> & { units: Unit[] } };

export interface Recipe {
  snapshot: Snapshot;
  flags: string[];
  libraries: { digest: string; read(): Promise<Uint8Array> }[];
  /** `objects` stops before the link. */
  goal: 'executable' | 'library' | 'objects';
  /** Leaves out the arguments' names and types. */
  isBare?: boolean;
  /** Text to put before every unit. */
  prepended?: string;
  /** Text to put after one unit. */
  appended?: { unit: SnapshotUnit; text: string };
}

/** The caller owns `program`, which is present only on success. */
export interface Compiled {
  program?: Program;
  /** The call that failed. */
  error?: ClError;
  stages: BuildStage[];
  diagnostics: Diagnostic[];
}

const maxKeptObjects = 1024;

/** Turns a snapshot into a program on one device. Of several units, only those that changed are compiled again. */
export class Compiler implements Disposable {
  readonly quirks: Quirks;
  private readonly staging: StagingFolder;
  private readonly objects = new Recent<string, Compiled & { key: string }>(maxKeptObjects, ({ program }) =>
    dispose(program),
  );

  constructor(readonly session: DeviceSession) {
    this.quirks = quirksOf(session);
    this.staging = new StagingFolder(this.quirks.includeFolder);
  }

  async make(recipe: Texts): Promise<Compiled> {
    const compiled = await this.attempt(recipe);
    const mayDoWithout =
      !recipe.isBare && compiled.error && compiled.stages.some(({ log }) => this.quirks.brokeOnArgInfo(log));
    return mayDoWithout ? this.attempt({ ...recipe, isBare: true }) : compiled;
  }

  private async attempt(recipe: Texts): Promise<Compiled> {
    const { units } = recipe.snapshot;
    const [only] = units;
    if (only && units.length === 1 && recipe.libraries.length === 0 && recipe.goal === 'executable') {
      this.staging.hold(only);
      return this.translate('build', only, recipe, ['-I', this.staging.path], (program, options) =>
        program.build(options),
      );
    }
    const objects: Compiled[] = [];
    for (const unit of units) objects.push(await this.compile(unit, recipe));
    const error = objects.find((object) => object.error)?.error;
    const linked = error || recipe.goal === 'objects' ? undefined : await this.link(objects, recipe);
    const all = linked ? [...objects, linked] : objects;
    const diagnostics = new Map(all.flatMap((each) => each.diagnostics).map((each) => [JSON.stringify(each), each]));
    return {
      program: linked?.program,
      error: error ?? linked?.error,
      stages: all.flatMap((each) => each.stages),
      diagnostics: [...diagnostics.values()],
    };
  }

  /** `file` is where the compiler's line numbers belong, when the binary is PTX. */
  async load(binary: Uint8Array, flags: readonly string[], file: string): Promise<Compiled> {
    const program = Program.fromBinary(this.session.context, binary);
    const options = flags.join(' ');
    const locate = (_: string, line: number) => ({ file, line, column: 1 });
    return this.stage({ kind: 'build', file, options }, { locate }, async () => ({
      ...(await program.build(options)),
      program,
    }));
  }

  /** The first of the flags that the compiler refuses on its own. */
  async refusedFlag(flags: readonly string[]): Promise<string | undefined> {
    const builds = async (options: string) => {
      using program = Program.fromSource(
        this.session.context,
        'kernel void clpad_options(global int *out) { *out = 0; }',
      );
      return (await program.build(options)).code === 0;
    };
    if (flags.length === 0 || (await builds(flags.join(' ')))) return undefined;
    for (const flag of flags) if (!(await builds(flag))) return flag;
    return undefined;
  }

  [Symbol.dispose](): void {
    this.objects.clear();
  }

  private async compile(unit: Unit, recipe: Texts): Promise<Compiled> {
    const appended = recipe.appended?.unit === unit ? recipe.appended.text : '';
    const slot = [unit.source, appended !== '', !!recipe.prepended, !!recipe.isBare].join();
    const key = digest(unit.key, recipe.prepended ?? '', appended, ...recipe.flags);
    const kept = this.objects.get(slot);
    if (kept?.key === key)
      return { ...kept, stages: kept.stages.map((stage) => ({ ...stage, reused: true, durationNs: 0 })) };
    const compiled = await this.translate('compile', unit, recipe, [], (program, options) =>
      program.compile(options, unit.headers()),
    );
    return this.objects.set(slot, { ...compiled, key });
  }

  private translate(
    kind: 'build' | 'compile',
    unit: Unit,
    { snapshot, flags, isBare, prepended = '', appended }: Texts,
    extraFlags: string[],
    run: (program: Program, options: string) => Promise<CompilerAnswer>,
  ): Promise<Compiled> {
    const text = prepended + unit.text + (appended?.unit === unit ? appended.text : '') + this.quirks.logSuffix();
    const options = [...flags, ...(isBare ? [] : ['-cl-kernel-arg-info']), ...extraFlags].join(' ');
    const program = Program.fromSource(this.session.context, text);
    const names = { locate: unit.locate, restoreNames: snapshot.restoreNames };
    return this.stage({ kind, file: unit.source, options, text }, names, async () => ({
      ...(await run(program, options)),
      program,
    }));
  }

  private async link(objects: Compiled[], { snapshot, flags, libraries, goal }: Texts): Promise<Compiled> {
    using owner = new Owner();
    const { context } = this.session;
    const libraryBytes = await Promise.all(libraries.map((library) => library.read()));
    const inputs = [
      ...objects.flatMap(({ program }) => program ?? []),
      ...libraryBytes.map((bytes) => owner.own(Program.fromBinary(context, bytes))),
    ];
    const options = (goal === 'library' ? ['-create-library'] : this.quirks.linkFlags(flags)).join(' ');
    const names = { locate: () => undefined, restoreNames: snapshot.restoreNames };
    return await this.stage({ kind: 'link', options }, names, () => Program.link(context, inputs, options));
  }

  private async stage(
    stage: Pick<BuildStage, 'kind' | 'file' | 'options' | 'text'>,
    { locate, restoreNames = (text) => text }: Pick<SnapshotUnit, 'locate'> & Partial<Pick<Snapshot, 'restoreNames'>>,
    run: () => Promise<CompilerAnswer & { program?: Program }>,
  ): Promise<Compiled> {
    const startMs = performance.now();
    const answer = await run();
    const durationNs = Math.round((performance.now() - startMs) * 1e6);
    const { driverOutput } = takeOutput();
    const failed = answer.code !== 0;
    // Some compilers give the reason for a failure only on stderr.
    const log = failed && !/error/i.test(answer.log) ? answer.log + driverOutput : answer.log;
    if (failed) dispose(answer.program);
    return {
      ...(failed ? { error: new ClError(answer.call, answer.code) } : { program: answer.program }),
      stages: [{ ...stage, log: restoreNames(log), durationNs, reused: false }],
      diagnostics: parseDiagnostics(log, locate).map((each) => ({ ...each, message: restoreNames(each.message) })),
    };
  }
}
