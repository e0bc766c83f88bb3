import type { Diagnostic } from '../../build/report';
import { explainFloatType, explainPragmas } from './extensions';
import type { BuildFacts } from './facts';
import { explainAssembly, explainForeignCode } from './foreign';
import { explainLanguageVersion } from './language-version';
import { explainTestedMacros, explainUndeclared } from './undeclared';
import { explainUnresolved } from './unresolved';

/** A build's diagnostics, with the fixes that suit the device, or a plain statement where there is none. */
export function explainDiagnostics(facts: BuildFacts): Diagnostic[] {
  const foreign = explainForeignCode(facts, facts.diagnostics);
  if (foreign) return foreign;
  let diagnostics = explainAssembly(facts, facts.diagnostics).map((found) =>
    explainLanguageVersion(facts, explainFloatType(facts, found)),
  );
  diagnostics = explainUnresolved(facts, explainPragmas(facts, diagnostics));
  facts.model.units.forEach((unit, index) => {
    const source = facts.sources[index] ?? '';
    diagnostics = [...explainUndeclared(facts, unit, source, diagnostics), ...explainTestedMacros(facts, unit, source)];
  });
  return diagnostics;
}
