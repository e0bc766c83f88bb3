// Files that are not plain OpenCL C. A compiler gives dozens of errors for one, and none of them says so.
import type { Diagnostic } from '../../build/report';
import type { Fix, Position } from '../../outcome';
import { extensionOf } from '../../pad/names';
import { asmWords, kernelWords } from '../../source/keywords';
import { closingIndex, positionOf, spell, type Token } from '../../source/lex';
import { linesOf, type UnitModel } from '../../source/model';
import { fixFor } from './additions';
import { withDefines } from './complete-unit';
import { type BuildFacts, isOnLine, noAdditions, withFixes } from './facts';

interface Cause {
  at: Position;
  message: string;
  fix?: Fix;
}

const lineKey = ({ file, line }: Partial<Position>) => `${file}:${line}`;

/** The lines with an error, with macros expanded and without comments. Strings are emptied. */
function linesWithErrors(tokens: Token[], errors: Diagnostic[]): { text: string; first: Token }[] {
  const lines = new Map(errors.map((error) => [lineKey(error), [] as Token[]]));
  const numbers = new Set(errors.map(({ line }) => line));
  for (const token of tokens)
    if (numbers.has(token.line))
      lines.get(lineKey(token))?.push(token.kind === 'string' ? { ...token, text: '""' } : token);
  return [...lines.values()].flatMap((line) => (line[0] ? { text: spell(line.slice(0, 2000)), first: line[0] } : []));
}

const copyOut = 'Copy the kernel into a .cl file of its own, and open that.';
const shader = (found: string) =>
  `This is a shader for Metal, GLSL, HLSL or WGSL (${found}), not OpenCL C. It must be rewritten as an OpenCL kernel.`;

/** Each is tried on every line that has an error, in this order. */
const signs: [RegExp, (found: string, facts: BuildFacts) => string][] = [
  [
    /\$\{[^{}]{1,40}\}|%\(\w+\)[-.\d]*[sdifgr]|\{%|@\w+@|(?<![=,{)] ?)\{\{ ?\w+ ?\}\}|(?<![\w$])\$[A-Za-z]\w*|(?<=^|[(,=*+[<] ?|(?:global|local|const) )%[sdf]\b/,
    (found) =>
      `${found} is a placeholder: this file is a template that a host program fills in. Put a macro's name in place of each placeholder, and define those in the pad.`,
  ],
  [
    /\b(__(global|device|shared|constant|host)__|(threadIdx|blockIdx|blockDim|gridDim)(?=\.)|__syncthreads)\b|<<</,
    (found) =>
      `This is CUDA (${found}), not OpenCL C. Write kernel for __global__, global before each pointer argument, local for __shared__, and get_global_id(0) for the thread's index.`,
  ],
  [
    /\[\[ ?(buffer|texture|thread)\w*|\bnamespace metal\b|\bgl_[A-Z]\w+|^layout ?\(|\bRW(StructuredBuffer|Texture\dD)\b|\[ ?numthreads\b|@(compute|group)\b/,
    shader,
  ],
  [
    /\b(cl(GetPlatformIDs|CreateContext\w*|CreateProgramWithSource|BuildProgram)|cl_(platform_id|context|command_queue|program|mem)\b|cl::\w+)/,
    (found) => `This is a host program (${found}), and CLPad does the host's work itself. ${copyOut}`,
  ],
  [
    /\b(template(?= ?< ?(\w+ \w|>))|(namespace|class)(?= \w+ ?([{:]|$))|using(?= namespace| \w+ ?=)|constexpr(?= \w)|(static|reinterpret|const|addrspace)_cast(?= ?<)|(?<=\w |& ?)operator(?= ?([-+*/<>]=?|==|\[\]|\(\)) ?\()|auto(?= ?[&*]? ?\w+ ?[=:])|decltype(?= ?\())|\w+::\w+|(?<=[(,] ?(const )?)(u?(char|short|int|long)|float|double)\d* ?& ?\w+(?= ?[,)])/,
    (found, { flags }) =>
      flags.some((flag) => /^-cl-std=CLC\+\+/i.test(flag))
        ? ''
        : `This is C++ for OpenCL (${found}), which this device does not build: CLPad builds OpenCL C. Write plain C${found === 'template' ? ', with a macro or a function for each type' : ''}.`,
  ],
];

const holdsKernel = (text: string) =>
  /(?<![\w$])(__)?kernel\s+(void|__attribute__)\b/.test(text.replaceAll('\\n', ' '));

/** `STRINGIFY(kernel void …)`, with which a host program turns an included file into a string. */
function macroWrapper(facts: BuildFacts, tokens: Token[]): Cause | undefined {
  const open = tokens.findIndex(({ text }) => text === '(');
  const name = tokens[open - 1];
  const inside = name?.kind === 'name' && !name.origin ? tokens.slice(open + 1, closingIndex(tokens, open)) : [];
  if (!name || !inside.some(({ text }) => kernelWords.has(text)) || !inside.some(({ text }) => text === '{'))
    return undefined;
  const what = `The kernels are inside ${name.text}( … ), a macro with which a host program makes a string of them.`;
  if (open > 1) return { at: name, message: `${what} ${copyOut}` };
  const fix = fixFor(facts, withDefines(noAdditions, { [`${name.text}(...)`]: '__VA_ARGS__' }));
  return { at: name, message: `${what} Define it to leave them as they are.`, fix };
}

/** Text that has OpenCL C somewhere inside it, or no C at all. */
function otherText(source: string, unit: UnitModel, tokens: Token[]): Cause | undefined {
  const text = unit.preprocessed.files.get(source)?.text ?? '';
  const hasImport = tokens.some(({ text: word, column }) => word === 'import' && column === 1);
  if (extensionOf(source) === 'py' || (hasImport && /^(import [\w.]+( as \w+)?|from [\w.]+ import .*)\s*$/m.test(text)))
    return { at: { file: source, line: 1, column: 1 }, message: `This is a Python program, not OpenCL C. ${copyOut}` };
  const lineOf = (pattern: RegExp) => {
    const line = linesOf(unit, source).findIndex((each) => pattern.test(each)) + 1;
    return line > 0 ? { file: source, line, column: 1 } : undefined;
  };
  const fence = tokens.some((token) => token.text === '`') && lineOf(/^\s*```/);
  if (fence) return { at: fence, message: 'This is Markdown. Keep only the code between the lines of ```.' };
  const version = !tokens.some(({ text: word }) => kernelWords.has(word)) && lineOf(/^#version \d/);
  if (version) return { at: version, message: shader('#version') };
  if (unit.functions.some(({ isKernel }) => isKernel)) return undefined;
  const quoted = tokens.find((token) => token.kind === 'string' && holdsKernel(token.text));
  const message = `The kernel is written as C string lines, for a host program to include. Remove the quotes and each \\n, or put the plain text inside R"( … )".`;
  return quoted && { at: quoted, message };
}

function causeIn(facts: BuildFacts, unit: UnitModel, source: string, errors: Diagnostic[]): Cause | undefined {
  const tokens = unit.preprocessed.segments.flat().filter(({ kind }) => kind !== 'pragma');
  const wrapped = otherText(source, unit, tokens) ?? macroWrapper(facts, tokens);
  if (wrapped) return wrapped;
  const lines = linesWithErrors(tokens, errors).filter(
    ({ text }) => !text.split(/\W/).some((word) => asmWords.has(word)),
  );
  for (const [pattern, describe] of signs) {
    for (const { text, first } of lines) {
      const found = pattern.exec(text)?.[0];
      const message = found && describe(found, facts);
      if (message) return { at: first, message };
    }
  }
  return undefined;
}

/** Puts one error that says what a file is in place of the compiler's, which stay in the log. */
export function explainForeignCode(facts: BuildFacts, diagnostics: Diagnostic[]): Diagnostic[] | undefined {
  if (facts.succeeded) return undefined;
  const errors = diagnostics.filter(({ severity, file }) => severity === 'error' && file);
  for (const [index, unit] of facts.model.units.entries()) {
    const own = errors.filter(({ file = '' }) => unit.preprocessed.files.has(file));
    const cause = own.length > 0 ? causeIn(facts, unit, facts.sources[index] ?? '', own) : undefined;
    if (cause) return [withFixes({ ...positionOf(cause.at), severity: 'error', message: cause.message }, [cause.fix])];
  }
  return undefined;
}

/** Inline assembly is written for one kind of device, and nearly always it is PTX. */
export function explainAssembly({ model, traits, succeeded }: BuildFacts, diagnostics: Diagnostic[]): Diagnostic[] {
  if (succeeded || traits.nvidiaArch) return diagnostics;
  let result = diagnostics;
  for (const tokens of model.units.flatMap((unit) => unit.preprocessed.segments)) {
    tokens.forEach((token, index) => {
      if (token.kind !== 'name' || !asmWords.has(token.text)) return;
      const open = index + 1 + tokens.slice(index + 1, index + 4).findIndex(({ text }) => text === '(');
      const statement = open > index ? tokens.slice(index, closingIndex(tokens, open) + 1) : [];
      const isAbout = (found: Diagnostic) =>
        found.severity === 'error' && statement.some((part) => isOnLine(found, part));
      const first = result.findIndex(isAbout);
      if (first < 0) return;
      const isPtx = statement.some(
        ({ kind, text }) => kind === 'string' && /\.([usbf](8|16|32|64)|sync|pred|g?l|cta)\b/.test(text),
      );
      const message = isPtx
        ? `This inline assembly is PTX, which only NVIDIA's compiler takes. Choose an NVIDIA device or target, or put it under "#ifdef cl_nv_pragma_unroll" with plain OpenCL C after "#else".`
        : `This device's compiler does not take this inline assembly, which suits only the kind of device that it was written for. Choose such a device, or write it in OpenCL C.`;
      const explained: Diagnostic = { ...positionOf(token), severity: 'error', message };
      result = result.flatMap((found, at) => (at === first ? [explained] : isAbout(found) ? [] : [found]));
    });
  }
  return result;
}
