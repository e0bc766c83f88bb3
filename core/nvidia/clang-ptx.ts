import { nameSection } from './llvm-inlining';
import type { DeclaredKernel } from './llvm-kernels';

// One of these labels can land inside a call, where ptxas refuses it.
const debugLitter = /^(?:\$L__(?:tmp|func_begin|func_end)\d+:|\t\.section\t\.debug_\w+\t\{\t\})\r?\n/gm;
const prototype = /^(?:\.extern )?(\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^)]*\)\s*;)/gm;
const definition = /\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^)]*\)[^;{]*\{/g;

/** Built-ins are overloaded, and so have mangled names. */
function builtInName(symbol: string): string | undefined {
  const [, length, rest = ''] = /^_Z(\d+)(.*)/.exec(symbol) ?? [];
  if (length) return rest.slice(0, Number(length));
  return symbol === 'printf' || symbol === '__translate_sampler_initializer' ? symbol : undefined;
}

/** Makes clang's PTX acceptable to ptxas, and tells it each required group size, as NVIDIA's compiler does. */
export function repairClangPtx(text: string, kernels: DeclaredKernel[]): { ptx: string; missingBuiltIns: string[] } {
  const defined = new Set([...text.matchAll(definition)].map(([, name]) => name));
  const missing = new Set<string>();
  const sizes = new Map(kernels.map(({ name, requiredGroupSize }) => [name, requiredGroupSize]));
  const ptx = text
    .replace(debugLitter, '')
    .replace(prototype, (whole, declaration: string, symbol: string) => {
      const name = defined.has(symbol) ? undefined : builtInName(symbol);
      if (name === undefined) return whole;
      missing.add(name);
      return `.extern ${declaration}`;
    })
    .replace(/\.entry ([\w$]+)\([^)]*\)(?=\s*\{)/g, (header, name: string) => {
      const size = sizes.get(name);
      return size ? `${header}\n.reqntid ${size.join(', ')}` : header;
    });
  return { ptx, missingBuiltIns: [...missing].filter((name) => !name.startsWith('__')) };
}

export const withoutLineInformation = (ptx: string) =>
  ptx.replace(nameSection, '').replace(/^[ \t]*\.(?:loc|file)[ \t].*\r?\n/gm, '');
