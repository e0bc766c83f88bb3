import { nameSection } from './llvm-inlining';
import type { DeclaredKernel } from './llvm-kernels';
import { builtInName } from './unresolved';

// One of these labels can land inside a call, where ptxas refuses it.
const debugLitter = /^(?:\$L__(?:tmp|func_begin|func_end)\d+:|\t\.section\t\.debug_\w+\t\{\t\})\r?\n/gm;
const prototype = /^(?:\.extern )?(\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^)]*\)\s*;)/gm;
const definition = /\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^)]*\)[^;{]*\{/g;

/**
 * Makes clang's PTX acceptable to ptxas, and tells it each required group size, as NVIDIA's compiler does.
 * A built-in that libclc lacks stays as a call. Any other function that has no definition is for ptxas to refuse.
 */
export function repairClangPtx(text: string, kernels: DeclaredKernel[]): string {
  const defined = new Set([...text.matchAll(definition)].map(([, name]) => name));
  const sizes = new Map(kernels.map(({ name, requiredGroupSize }) => [name, requiredGroupSize]));
  return text
    .replace(debugLitter, '')
    .replace(prototype, (whole, declaration: string, symbol: string) =>
      defined.has(symbol) || builtInName(symbol) === undefined ? whole : `.extern ${declaration}`,
    )
    .replace(/\.entry ([\w$]+)\([^)]*\)(?=\s*\{)/g, (header, name: string) => {
      const size = sizes.get(name);
      return size ? `${header}\n.reqntid ${size.join(', ')}` : header;
    });
}

export const hasInlineAssembly = (ptx: string) => ptx.includes('// begin inline asm');

/** clang may know neither the newest version of PTX nor the architecture, and `asm` can need both. */
export const retargetPtx = (ptx: string, version: string, arch: string) =>
  ptx.replace(/^\.version \S+/m, `.version ${version}`).replace(/^\.target \w+/m, `.target ${arch}`);

export const withoutLineInformation = (ptx: string) =>
  ptx.replace(nameSection, '').replace(/^[ \t]*\.(?:loc|file)[ \t].*\r?\n/gm, '');
