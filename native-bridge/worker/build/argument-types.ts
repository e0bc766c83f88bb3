import { Recent } from '../../../core/recent';
import { kernelUnit, type ProgramModel } from '../../../core/source/model';
import type { ClType } from '../../../core/types/cl-type';
import { type DeclaredArg, namedTypes, resolveArg } from '../../../core/types/declared';
import { planTypeProbe, type TypeProbe } from '../../../core/types/probe';
import type { KernelArg } from '../../../core/types/signature';
import { digest } from '../../common/program/digest';
import type { Snapshot, SnapshotUnit } from '../../common/program/snapshot';

type Layouts = Map<string, ClType>;

interface Program {
  snapshot: Snapshot;
  model: ProgramModel;
  flags: string[];
}

/** Builds `unit` with `text` after it, and lets `read` ask for required group sizes. Undefined if it does not build. */
export type BuildProbe = (
  probe: { unit: SnapshotUnit; text: string; flags: string[] },
  read: TypeProbe['read'],
) => Promise<Layouts | undefined>;

/** Has one compiler, a driver's or the offline one, lay out the typedefs and structs among kernels' arguments. */
export class ArgumentTypes {
  /** Edits that leave the types alone cost no second build. */
  private readonly known = new Recent<string, Layouts>(32);

  async resolve(
    kernels: readonly { name: string; args: DeclaredArg[] }[],
    program: Program,
    build: BuildProbe,
  ): Promise<Map<string, KernelArg[]>> {
    const declared = kernels.map(({ name, args }) => ({ name, args, unit: kernelUnit(program.model, name) ?? 0 }));
    const layouts: Layouts[] = [];
    for (const unit of program.snapshot.units.keys()) {
      const names = namedTypes(declared.flatMap((kernel) => (kernel.unit === unit ? kernel.args : [])));
      layouts.push(await this.layoutsOf(names, unit, program, build));
    }
    return new Map(
      declared.map(({ name, unit, args }) => [name, args.map((arg) => resolveArg(arg, layouts[unit] ?? new Map()))]),
    );
  }

  private async layoutsOf(
    typeNames: string[],
    unitIndex: number,
    program: Program,
    build: BuildProbe,
  ): Promise<Layouts> {
    const unit = program.snapshot.units[unitIndex];
    if (!unit || typeNames.length === 0) return new Map();
    const probe = planTypeProbe(program.model, unitIndex, typeNames);
    const key = digest(probe.key, ...program.flags);
    const known = this.known.get(key);
    if (known) return known;
    if (!probe.source) return probe.read(() => [0, 0, 0]);

    const flags = program.flags.filter((flag) => !flag.startsWith('-Werror'));
    const layouts = await build({ unit, text: `${probe.source}\n`, flags }, (answer) => probe.read(answer));
    return layouts ? this.known.set(key, layouts) : new Map();
  }
}
