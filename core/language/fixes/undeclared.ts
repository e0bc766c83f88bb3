import type { Diagnostic } from '../../build/report';
import type { Fix } from '../../outcome';
import type { UnitModel } from '../../source/model';
import { builtIns } from '../built-ins/table';
import { cursorAt } from '../cursor';
import { fixFor } from './additions';
import { openTests, UnitCompleter, withDefines } from './complete-unit';
import { type BuildFacts, isOnLine, noAdditions, replaceAt, undeclaredName, withAdvice, withFixes } from './facts';
import { keywordMeant } from './first-value';
import { missingNames, type Role } from './missing-names';

const maxSwitches = 6;

/** The keyword that was meant, or the compiler's own "did you mean", unless a macro wrote the name. */
function respell(
  unit: UnitModel,
  { message, file = '', line = 0, column = 0 }: Diagnostic,
  name: string,
  role: Role | undefined,
): Fix | undefined {
  const meant = keywordMeant(name, role) ?? /did you mean '([^']+)'/.exec(message)?.[1];
  const word = meant ? cursorAt(unit, { file, line, column }).word : undefined;
  if (!meant || word?.text !== name) return undefined;
  return { title: `Change to ${meant}`, textEdits: [replaceAt(word, Array.from(name).length, meant)] };
}

function explainLostHeader(diagnostic: Diagnostic, fixes: (Fix | undefined)[]): Diagnostic {
  if (fixes.length > 0) return withFixes(diagnostic, fixes);
  const { file = '', line = 1 } = diagnostic;
  const fix = { title: 'Comment out the #include', textEdits: [replaceAt({ file, line, column: 1 }, 0, '// ')] };
  return withFixes(withAdvice(diagnostic, "No nearby folder has it: add its folder to the pad's includePaths."), [fix]);
}

/** Fixes for what a unit lacks: headers, files in front, and macros. The first fix supplies all of it. */
export function explainUndeclared(
  facts: BuildFacts,
  unit: UnitModel,
  source: string,
  diagnostics: Diagnostic[],
): Diagnostic[] {
  const { files, includes, errors, namelessIncludes } = unit.preprocessed;
  const isOurs = (diagnostic: Diagnostic) => diagnostic.severity === 'error' && files.has(diagnostic.file ?? '');
  const first = diagnostics.find(isOurs);
  if (!first) return diagnostics;
  const missing = missingNames(unit);
  const isLostHeader = (diagnostic: Diagnostic) =>
    includes.some(({ from, line, path }) => !path && isOnLine(diagnostic, { file: from, line, column: 1 }));
  const isStop = (diagnostic: Diagnostic) =>
    [...errors, ...namelessIncludes.flat()].some((position) => isOnLine(diagnostic, position));
  const nameIn = (diagnostic: Diagnostic) => {
    const name = undeclaredName(diagnostic);
    return name && !builtIns().has(name) ? name : undefined;
  };
  const concerned = diagnostics.filter(
    (found) => isOurs(found) && (nameIn(found) || isLostHeader(found) || isStop(found)),
  );
  if (concerned.length === 0) return diagnostics;

  const completer = new UnitCompleter(facts, source);
  const whole = completer.complete(noAdditions, true);
  const withoutFiles = whole.prelude.length > 0 ? completer.complete(noAdditions, false) : whole;
  const wholeFixes = [whole, withoutFiles].map((additions) => fixFor(facts, additions));
  const stillMissing = missingNames((wholeFixes[0] && facts.nearby.modelWith(source, whole)) ?? unit);
  return diagnostics.map((diagnostic) => {
    if (!concerned.includes(diagnostic)) return diagnostic;
    const name = nameIn(diagnostic);
    if (isLostHeader(diagnostic)) return explainLostHeader(diagnostic, whole.includePaths.length > 0 ? wholeFixes : []);
    if (!name) return withFixes(diagnostic, wholeFixes);
    const role = missing.get(name);
    const own = Object.entries(withoutFiles.defines).filter(([head]) => head.replace(/\(.*/, '') === name);
    const define = fixFor(facts, withDefines(noAdditions, Object.fromEntries(own)));
    const respelt = respell(unit, diagnostic, name, role);
    // What the file lacks elsewhere is no fix for this name.
    if (!role || stillMissing.has(name)) return withFixes(diagnostic, [respelt]);
    return withFixes(
      diagnostic,
      missing.size === 1 && whole.prelude.length === 0
        ? [respelt, ...wholeFixes, define]
        : [...wholeFixes, respelt, define],
    );
  });
}

/** A source whose kernels are all behind macros builds without complaint, and then has nothing to run. */
function offerSwitches(facts: BuildFacts, unit: UnitModel, source: string): Diagnostic[] {
  const tests = openTests(unit).filter(({ position }) => position.file === source);
  const completer = new UnitCompleter(facts, source);
  const useful = [...new Map(tests.map((test) => [test.name, test])).values()]
    .slice(0, 4 * maxSwitches)
    .filter(({ name }) =>
      facts.nearby
        .modelWith(source, withDefines(noAdditions, { [name]: '1' }))
        ?.functions.some((entry) => entry.isKernel),
    );
  const fixes = useful
    .slice(0, maxSwitches)
    .map(({ name }) => fixFor(facts, completer.complete(withDefines(noAdditions, { [name]: '1' }), true)));
  const message = 'Conditionals leave out every kernel. Define a macro that selects one.';
  return useful[0] ? [withFixes({ ...useful[0].position, severity: 'warning', message }, fixes)] : [];
}

/** Macros that a source's conditionals depend on, and that nothing defines. */
export function explainTestedMacros(facts: BuildFacts, unit: UnitModel, source: string): Diagnostic[] {
  const tests = openTests(unit).filter(({ position }) => position.file === source);
  if (tests.length === 0) return [];
  if (!facts.model.units.some(({ functions }) => functions.some((entry) => entry.isKernel))) {
    const offered = offerSwitches(facts, unit, source);
    if (offered.length > 0) return offered;
  }
  // Code that also asks `defined(NAME)` expects it to be missing.
  const noted = new Set(tests.filter(({ asValue }) => !asValue).map(({ name }) => name));
  return tests.flatMap(({ name, position }) => {
    if (noted.has(name)) return [];
    noted.add(name);
    const fix = fixFor(facts, withDefines(noAdditions, { [name]: '1' }));
    return [
      withFixes({ ...position, severity: 'note', message: `${name} is not defined, so #if reads it as 0.` }, [fix]),
    ];
  });
}
