import { Refusal } from '../../../core/outcome';
import { Recent } from '../../../core/recent';
import { kernelUnit, type ProgramModel } from '../../../core/source/model';
import type { ClType } from '../../../core/types/cl-type';
import { type DeclaredArg, namedTypes, resolveArg } from '../../../core/types/declared';
import { planTypeProbe } from '../../../core/types/probe';
import type { KernelArg } from '../../../core/types/signature';
import type { Kernel } from '../../opencl/kernel';
import { digest } from '../../common/program/digest';
import type { Compiler, Recipe } from './compiler';

/** Finds what kernels take, from the driver's own description of them. */
export class Signatures {
  private readonly known = new Recent<string, Map<string, ClType>>(32);

  constructor(private readonly compiler: Compiler) {}

  async describe(kernels: Map<string, Kernel>, model: ProgramModel, recipe: Recipe): Promise<Map<string, KernelArg[]>> {
    const declared = (await this.declaredArgs(kernels, recipe)).map(({ name, args }) => ({
      name,
      args,
      unit: kernelUnit(model, name) ?? 0,
    }));
    const layouts: Map<string, ClType>[] = [];
    for (const unit of recipe.snapshot.units.keys()) {
      const names = namedTypes(declared.flatMap((kernel) => (kernel.unit === unit ? kernel.args : [])));
      layouts.push(await this.layoutsOf(names, unit, model, recipe));
    }
    return new Map(
      declared.map(({ name, unit, args }) => [name, args.map((arg) => resolveArg(arg, layouts[unit] ?? new Map()))]),
    );
  }

  private async declaredArgs(
    kernels: Map<string, Kernel>,
    recipe: Recipe,
  ): Promise<{ name: string; args: DeclaredArg[] }[]> {
    const { userName } = this.compiler.quirks;
    const found = [...kernels].map(([name, kernel]) => ({ name, args: kernel.declaredArgs() }));
    // Kernels with no arguments can keep a driver from describing the others, so a second build gives them one.
    const prepended = found
      .flatMap(({ name, args }) =>
        args?.length === 0 ? [`#define ${name}(clpad_none) ${name}(int clpad_unused)\n`] : [],
      )
      .join('');
    using described =
      prepended && found.some(({ args }) => !args)
        ? (await this.compiler.make({ ...recipe, prepended })).program
        : undefined;
    return found.map(({ name, args: known }) => {
      using kernel = known ? undefined : described?.createKernel(name);
      const args = known ?? kernel?.declaredArgs();
      if (!args)
        throw new Refusal(`The driver does not describe the arguments of ${name}.`, { status: 'build-failed' });
      return { name, args: args.map((arg) => ({ ...arg, name: userName(arg.name), type: userName(arg.type) })) };
    });
  }

  /** Asks the compiler how it lays out named types. Edits that leave the types alone cost no second build. */
  private async layoutsOf(
    typeNames: string[],
    unitIndex: number,
    model: ProgramModel,
    recipe: Recipe,
  ): Promise<Map<string, ClType>> {
    const unit = recipe.snapshot.units[unitIndex];
    if (!unit || typeNames.length === 0) return new Map();
    const probe = planTypeProbe(model, unitIndex, typeNames);
    const key = digest(probe.key, ...recipe.flags);
    const known = this.known.get(key);
    if (known) return known;
    if (!probe.source) return probe.read(() => [0, 0, 0]);

    const flags = recipe.flags.filter((flag) => !flag.startsWith('-Werror'));
    using program = (
      await this.compiler.make({ ...recipe, flags, isBare: true, appended: { unit, text: `${probe.source}\n` } })
    ).program;
    if (!program) return new Map();
    const layouts = probe.read((name) => {
      using kernel = program.createKernel(name);
      return kernel.groupInfo('requiredSize');
    });
    return this.known.set(key, layouts);
  }
}
