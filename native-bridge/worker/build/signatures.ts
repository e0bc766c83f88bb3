import { Refusal } from '../../../core/outcome';
import type { ProgramModel } from '../../../core/source/model';
import type { DeclaredArg } from '../../../core/types/declared';
import type { KernelArg } from '../../../core/types/signature';
import type { Kernel } from '../../opencl/kernel';
import { ArgumentTypes } from './argument-types';
import type { Compiler, Recipe } from './compiler';

/** Finds what kernels take, from the driver's own description of them. */
export class Signatures {
  private readonly types = new ArgumentTypes();

  constructor(private readonly compiler: Compiler) {}

  async describe(kernels: Map<string, Kernel>, model: ProgramModel, recipe: Recipe): Promise<Map<string, KernelArg[]>> {
    const declared = await this.declaredArgs(kernels, recipe);
    return this.types.resolve(declared, { ...recipe, model }, async ({ unit, text, flags }, read) => {
      using program = (await this.compiler.make({ ...recipe, flags, isBare: true, appended: { unit, text } })).program;
      if (!program) return undefined;
      return read((name) => {
        using kernel = program.createKernel(name);
        return kernel.groupInfo('requiredSize');
      });
    });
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
}
