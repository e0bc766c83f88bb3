import { Recent } from '../../../core/recent';
import type { ProgramModel } from '../../../core/source/model';
import type { ClType } from '../../../core/types/cl-type';
import { planTypeProbe } from '../../../core/types/probe';
import { digest } from '../../program/digest';
import type { Compiler, Recipe } from './compiler';

/** Asks the device's compiler how it lays out named types. Edits that leave the types alone cost no second build. */
export class Layouts {
  private readonly known = new Recent<string, Map<string, ClType>>(32);

  constructor(private readonly compiler: Compiler) {}

  async of(typeNames: string[], unitIndex: number, model: ProgramModel, recipe: Recipe): Promise<Map<string, ClType>> {
    const unit = recipe.snapshot.units[unitIndex];
    if (!unit || typeNames.length === 0) return new Map();
    const probe = planTypeProbe(model, unitIndex, typeNames);
    const key = digest(probe.key, ...recipe.flags);
    const known = this.known.get(key);
    if (known) return known;
    if (!probe.source) return probe.read(() => [0, 0, 0]);

    const flags = recipe.flags.filter((flag) => !flag.startsWith('-Werror'));
    using program = (await this.compiler.make({ ...recipe, flags, appended: { unit, text: `${probe.source}\n` } }))
      .program;
    if (!program) return new Map();
    const layouts = probe.read((name) => {
      using kernel = program.createKernel(name);
      return kernel.groupInfo('requiredSize');
    });
    return this.known.set(key, layouts);
  }
}
