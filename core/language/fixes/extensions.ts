import type { Diagnostic } from '../../build/report';
import type { Fix } from '../../outcome';
import { isAboutCutLiteral } from '../../run/doubles';
import { partsOf } from '../../source/preprocessor-state';
import type { SourceFile } from '../../source/input';
import { type BuildFacts, isOnLine, replaceAt, undeclaredName, withAdvice, withFixes } from './facts';

const equivalents = new Map([
  ['cl_amd_fp64', 'cl_khr_fp64'],
  ['cl_APPLE_fp64_basic_ops', 'cl_khr_fp64'],
  ['cl_khr_fp64', 'cl_amd_fp64'],
]);

const floatTypes = [
  {
    extension: 'cl_khr_fp64',
    mentioned: /requires cl_khr_fp64|double precision constant|'double' .*(not supported|requires)/,
    typeName: /^double\d*$|^(convert|as)_double\d*(_rt.)?$/,
    lacking: 'This device has no double type (cl_khr_fp64): use float, or another device.',
  },
  {
    extension: 'cl_khr_fp16',
    mentioned: /requires cl_khr_fp16|type '[^']*\bhalf\b[^']*'.* not allowed|pointer to type '[^']*half'/,
    typeName: /^half\d+$|^(convert|as)_half\d*(_rt.)?$/,
    lacking:
      'This device has no half arithmetic (cl_khr_fp16): use float, with vload_half and vstore_half for storage.',
  },
];

function fileAt({ model }: BuildFacts, path: string | undefined): SourceFile | undefined {
  return model.units.map((unit) => unit.preprocessed.files.get(path ?? '')).find((file) => file !== undefined);
}

/** The pragma goes before the first token, which is below a licence and inside a raw-string wrapper. */
function enable(extension: string, file: SourceFile | undefined): Fix | undefined {
  const first = file && partsOf(file)[0]?.tokens[0];
  if (!first) return undefined;
  const text = `#pragma OPENCL EXTENSION ${extension} : enable${/\r\n|\r|\n/.exec(file.text)?.[0] ?? '\n'}`;
  return { title: `Enable ${extension}`, textEdits: [replaceAt(first, 0, text)] };
}

export function explainFloatType(facts: BuildFacts, diagnostic: Diagnostic): Diagnostic {
  const name = undeclaredName(diagnostic) ?? '';
  const type = floatTypes.find(({ mentioned, typeName }) => mentioned.test(diagnostic.message) || typeName.test(name));
  if (!type || diagnostic.severity === 'note') return diagnostic;
  const raised: Diagnostic = isAboutCutLiteral(diagnostic)
    ? { ...withAdvice(diagnostic, 'The double is cut to a float, and loses digits.'), severity: 'error' }
    : diagnostic;
  if (!facts.traits.extensions.includes(type.extension)) return withAdvice(raised, type.lacking);
  return withFixes(raised, [enable(type.extension, fileAt(facts, diagnostic.file ?? facts.sources[0]))]);
}

/** Pragmas that enable what the device lacks. Some compilers pass over them in silence. */
export function explainPragmas(facts: BuildFacts, diagnostics: Diagnostic[]): Diagnostic[] {
  const { extensions } = facts.traits;
  let result = diagnostics;
  for (const { text, position } of facts.model.units.flatMap((unit) => unit.preprocessed.pragmas)) {
    const name = /^OPENCL EXTENSION (\w+) ?: ?enable/.exec(text)?.[1];
    const file = name && !extensions.includes(name) ? fileAt(facts, position.file) : undefined;
    if (!name || !file) continue;
    const written = partsOf(file).find(({ isDirective, tokens }) => isDirective && tokens[0]?.line === position.line);
    const token = written?.tokens.find((candidate) => candidate.text === name);
    const last = written?.tokens.at(-1);
    const other = equivalents.get(name);
    const replacement = other && extensions.includes(other) ? other : undefined;
    const fix: Fix | undefined =
      token && replacement
        ? { title: `Enable ${replacement} instead`, textEdits: [replaceAt(token, name.length, replacement)] }
        : last && {
            title: 'Remove the pragma',
            textEdits: [
              { ...replaceAt(position, 0, ''), endLine: last.line, endColumn: last.column + last.text.length },
            ],
          };
    const advice = `This device has no ${name}${replacement ? `, but it has ${replacement}` : ''}.`;
    const isAbout = (diagnostic: Diagnostic) => isOnLine(diagnostic, position) && diagnostic.message.includes(name);
    if (result.some(isAbout)) {
      const explain = (found: Diagnostic) =>
        found.message.includes(advice) ? found : withFixes(withAdvice(found, advice), [fix]);
      result = result.map((found) => (isAbout(found) ? explain(found) : found));
    } else if (replacement)
      result = [...result, withFixes({ ...position, severity: 'warning', message: advice }, [fix])];
  }
  return result;
}
