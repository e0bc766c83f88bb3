import type { Diagnostic } from '../../build/report';
import type { Fix, Position } from '../../outcome';
import { extensionOf, sourceExtensions } from '../../pad/names';
import { positionOf } from '../../source/lex';
import { findFunction, type ProgramModel, type UnitModel } from '../../source/model';
import { builtIns } from '../built-ins/table';
import { type BuildFacts, noAdditions, replaceAt, withFixes } from './facts';

const wordings = [
  /Cannot find symbol (\S+)/,
  /Unresolved extern (?:function|variable) '([^']+)'/,
  /Undefined external function: (\S+)/,
  /Symbols not found: \[([^\]]+)\]/,
  /unimplemented function\(s\) used:\s*(\S+)/,
  /undefined (?:symbol:?|reference to) [`']?([\w$]+)/,
];

/** An overloadable function's name is mangled. */
const demangled = (symbol: string) => {
  const [, length, rest = ''] = /^_Z(\d+)(.*)/.exec(symbol) ?? [];
  return (length ? rest.slice(0, Number(length)) : symbol).replace(/^_cl_/, '');
};

function symbolsIn({ message }: Diagnostic): string[] {
  const listed = wordings.map((wording) => wording.exec(message)?.[1]).find((found) => found !== undefined);
  return listed?.match(/[^\s,]+/g)?.map(demangled) ?? [];
}

/** Where each name is first used, leaving aside its own declarations. */
function firstUses(units: UnitModel[], names: ReadonlySet<string>): Map<string, Position> {
  const uses = new Map<string, Position>();
  for (const unit of units) {
    const declared = [...unit.functions, ...unit.variables.values()].filter(({ name }) => names.has(name));
    for (const segment of unit.preprocessed.segments) {
      for (const token of segment) {
        if (!names.has(token.text) || uses.has(token.text)) continue;
        const isHere = ({ file, line, column }: Position) =>
          file === token.file && line === token.line && column === token.column;
        if (!declared.some(({ position }) => isHere(position))) uses.set(token.text, positionOf(token));
      }
    }
  }
  return uses;
}

const exportedFunctions = (unit: UnitModel) =>
  unit.functions.filter(({ isDefinition, isStatic, inlineAt }) => isDefinition && !isStatic && !inlineAt);
const exported = (unit: UnitModel) => exportedFunctions(unit).map(({ name }) => name);

/** Functions that a unit declares, and that nothing in the program defines. */
function onlyDeclared(units: UnitModel[]): Set<string> {
  const defined = new Set(units.flatMap(exported));
  return new Set(
    units.flatMap(({ functions }) => {
      const own = new Set(functions.filter((entry) => entry.isDefinition).map(({ name }) => name));
      return functions.map(({ name }) => name).filter((name) => !defined.has(name) && !own.has(name));
    }),
  );
}

/** The first use of each function that is declared and never defined. */
export const undefinedUses = ({ units }: ProgramModel) => firstUses(units, onlyDeclared(units));

/** Every bare `inline` at once: the linker names only some of them. */
function makeStatic(units: UnitModel[]): Fix {
  const functions = units.flatMap((unit) => unit.functions).filter(({ isStatic, isKernel }) => !isStatic && !isKernel);
  const names = new Set(functions.filter((entry) => entry.inlineAt && entry.isDefinition).map(({ name }) => name));
  const edits = functions
    .filter(({ name }) => names.has(name))
    .map((entry) => replaceAt(entry.inlineAt ?? entry.start, 0, 'static '));
  return {
    title: names.size === 1 ? `Make ${[...names].join()} static` : `Make all ${names.size} inline functions static`,
    textEdits: [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()],
  };
}

function addSource({ model, sources, pad, nearby }: BuildFacts, name: string): Fix[] {
  const taken = new Set(model.units.flatMap(exported));
  return nearby
    .filesDefining([name], sources[0] ?? '')
    .filter((path) => !sources.includes(path) && sourceExtensions.includes(extensionOf(path)))
    .slice(0, 8)
    .filter((path) => {
      const unit = nearby.modelWith(path, noAdditions);
      const names = unit ? exported(unit) : [];
      return (names.includes(name) || unit?.variables.get(name)?.init) && !names.some((other) => taken.has(other));
    })
    .map((path) => ({
      title: `Link with ${nearby.relative(path)}`,
      padEdits: [{ path: ['sources'], value: [...(pad.sources ?? []), nearby.relative(path)] }],
    }));
}

function explainSymbol(facts: BuildFacts, name: string, use: Position | undefined): Diagnostic {
  const problem = (message: string, fixes: Fix[]) => withFixes({ ...use, severity: 'error', message }, fixes);
  if (name.startsWith('llvm.')) {
    const options = `${facts.pad.options ?? ''} -cl-opt-disable`.trim();
    const fix = { title: 'Build with -cl-opt-disable', padEdits: [{ path: ['options'], value: options }] };
    const message = `This device cannot run '${name}', which its compiler made from your code.`;
    return problem(message, facts.flags.includes('-cl-opt-disable') ? [] : [fix]);
  }
  const definition = findFunction(facts.model, name)?.definition;
  if (!definition && builtIns().has(name))
    return problem(`This device declares '${name}' but does not implement it. Use another device.`, []);
  if (definition?.inlineAt && !definition.isStatic) {
    const message = `'${name}' is undefined at link time: a bare inline gives no definition for calls that are not inlined. Write static inline.`;
    return problem(message, [makeStatic(facts.model.units)]);
  }
  if (definition?.isStatic)
    return problem(
      `'${name}' is undefined here: it is static in ${facts.nearby.relative(definition.position.file)}. Remove static, or move it to a header.`,
      [],
    );
  return problem(
    `'${name}' is undefined: no source or library defines it. Define it, or add the file that does to the pad's sources.`,
    addSource(facts, name),
  );
}

/** Functions that more than one source gives to the linker. */
function definedTwice({ model, sources, nearby }: BuildFacts): Diagnostic[] {
  const owners = new Map<string, number>();
  const problems = new Map<string, Diagnostic>();
  model.units.forEach((unit, index) => {
    for (const { name, position, start, isKernel } of exportedFunctions(unit)) {
      const owner = owners.get(name) ?? index;
      owners.set(name, owner);
      if (owner === index) continue;
      const both = [owner, index].map((which) => nearby.relative(sources[which] ?? '')).join(' and ');
      const message = `'${name}' is defined in both ${both}. ${isKernel ? 'Rename one' : 'Make it static'}, or keep one definition.`;
      const fix = isKernel ? undefined : { title: `Make ${name} static`, textEdits: [replaceAt(start, 0, 'static ')] };
      problems.set(name, withFixes({ ...position, severity: 'error', message }, [fix]));
    }
  });
  return [...problems.values()];
}

/** Puts an error at the first use of each symbol that did not link, in place of the driver's line. */
export function explainUnresolved(facts: BuildFacts, diagnostics: Diagnostic[]): Diagnostic[] {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (facts.succeeded || errors.some(({ file }) => file)) return diagnostics;
  const named = new Set(errors.flatMap(symbolsIn));
  // Some links fail with no log at all. A library may hold what the sources lack, so then nothing is certain.
  const suspects = named.size > 0 || facts.pad.libraries?.length ? named : onlyDeclared(facts.model.units);
  const uses = firstUses(facts.model.units, suspects);
  const symbols = named.size > 0 ? [...named] : [...uses.keys()];
  return [
    ...symbols.map((name) => explainSymbol(facts, name, uses.get(name))),
    ...definedTwice(facts),
    ...diagnostics.filter((diagnostic) => symbolsIn(diagnostic).length === 0),
  ];
}
