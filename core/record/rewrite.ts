// From a program's tree to OpenCL C that records what it does.
import { codeOf, type FunctionCode } from '../run/kernel-code';
import type { Item } from '../source/ast';
import { pointeeOf } from '../source/check/types';
import { findFunction, type ProgramModel } from '../source/model';
import { printItems } from '../source/print/print';
import type { Printed } from '../source/print/writer';
import { rewriteFunction } from './functions';
import type { Question } from './rewriter';
import { NotFollowed, SiteTable } from './table';

export interface Rewritten {
  /** One for each source. The question's file goes before each. */
  units: Printed[];
  table: SiteTable;
}

const largestAlignment = 64;

/** The most that a cast between pointers asks of an address. */
function castAlignment(code: FunctionCode[]): number {
  let most = 1;
  for (const { unit, expressions } of code) {
    for (const each of expressions) {
      const pointee = each.kind === 'cast' && pointeeOf(unit, unit.typeOf(each));
      if (pointee) most = Math.max(most, unit.layoutOf(pointee)?.alignBytes ?? 1);
    }
  }
  return Math.min(most, largestAlignment);
}

/** Keeps only these kernels and what they call. Throws `NotFollowed`. */
export function rewriteProgram(model: ProgramModel, kernels: ReadonlySet<string>, question: Question): Rewritten {
  const missing = [...kernels].find((name) => !findFunction(model, name));
  if (missing) throw new NotFollowed(`${missing}, whose source it does not have`);
  const code = codeOf(model, kernels);
  const reached = new Set(code.map(({ definition }) => definition));
  const called = new Set(
    code.flatMap(({ expressions }) => expressions.flatMap((each) => (each.kind === 'call' ? each.callee : []))),
  );
  const program = { model, question, table: new SiteTable(), arrayAlignment: castAlignment(code) };
  const units = model.units.map((unit) =>
    printItems(
      unit.items.flatMap((item): Item[] => {
        if (item.kind !== 'function') return [item];
        const isDefined = findFunction(model, item.name) !== undefined;
        if (item.isDefinition ? !reached.has(item) : !called.has(item.name)) return [];
        if (!isDefined) return [item];
        const forms = [
          ...(item.isKernel && item.isDefinition && kernels.has(item.name) ? [true] : []),
          ...(called.has(item.name) ? [false] : []),
        ];
        return forms.map((isLaunched) => rewriteFunction(program, unit, item, isLaunched));
      }),
    ),
  );
  return { units, table: program.table };
}
