import { spell } from './lex';
import { linesOf, type UnitModel } from './model';

/** A compiler may define such a macro without the model knowing. */
const reservedName = /^(__|cl_|CL_|FP_|POCL)/;

/** Code that the model left out, but that the device's compiler may read. */
export function doubtfulCode(unit: UnitModel): string[] {
  const { undefinedTests, macros, inactive } = unit.preprocessed;
  const doubtful = undefinedTests.filter(({ name }) => reservedName.test(name) && !macros.has(name));
  return [...new Set(doubtful.map((test) => test.position.file))].flatMap((file) => {
    const lines = linesOf(unit, file);
    return inactive.flatMap((range) => (range.file === file ? lines.slice(range.firstLine - 1, range.lastLine) : []));
  });
}

/** The expanded text of everything that decides the layout of some types. */
export function definitionsDigest(unit: UnitModel, typeNames: readonly string[]): string {
  const names = new Set(typeNames.map((name) => name.replace(/ ?\[.*/, '')));
  const definitions: string[] = [];
  for (const name of names) {
    const tokens = unit.sources.get(name) ?? [];
    if (tokens.length > 0) definitions.push(spell(tokens));
    tokens.forEach(({ kind, text }, index) => {
      if (kind === 'name') names.add(text).add(`${tokens[index - 1]?.text} ${text}`);
    });
  }
  // Packing depends on where a pragma stands among the definitions.
  const packing = unit.preprocessed.pragmas.filter(({ text }) => text.startsWith('pack'));
  const places = packing.length > 0 ? [packing, [...names].map((name) => unit.sources.get(name)?.[0])] : [];
  return [...definitions, JSON.stringify(places), ...doubtfulCode(unit)].join('\n');
}
