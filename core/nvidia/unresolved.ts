// libclc lacks some built-ins for NVIDIA, so the offline target leaves calls in their place. ptxas's figures for a
// kernel that reaches such a call describe code that no driver would make.
import { plural } from '../format';
import { functionsOf, type Listing, type ListingFunction } from './listing';
import { parsePtx } from './ptx';

/** The built-ins that each kernel reaches and libclc lacks. Other kernels are left out. */
export type UnresolvedCalls = Record<string, string[]>;

const samplerInitializer = '__translate_sampler_initializer';

/** A built-in's name, from its symbol. Most are overloaded, and so have mangled names. */
export function builtInName(symbol: string): string | undefined {
  const [, length, rest = ''] = /^_Z(\d+)(.*)/.exec(symbol) ?? [];
  if (length) return rest.slice(0, Number(length));
  return symbol === 'printf' || symbol === samplerInitializer ? symbol : undefined;
}

/** clang makes a sampler with a call of its own, which is worth naming only when it is the only one. */
function inUsersWords(names: Iterable<string>): string[] {
  const written = [...new Set(names)].filter((name) => name !== samplerInitializer);
  return written.length > 0 ? written.sort() : ['sampler_t'];
}

/** Each function, kernel or not, that reaches a built-in which the listing lacks, with the names of those. */
export function unresolvedIn(listing: Listing): Map<ListingFunction, string[]> {
  const defined = new Set(listing.functions.map(({ name }) => name));
  const ownCalls = ({ calls }: ListingFunction) =>
    [...calls].flatMap((symbol) => (defined.has(symbol) ? [] : (builtInName(symbol) ?? [])));
  if (listing.functions.every((entry) => ownCalls(entry).length === 0)) return new Map();
  return new Map(
    listing.functions.flatMap((entry) => {
      const names = functionsOf(listing, entry.name).flatMap(ownCalls);
      return names.length > 0 ? [[entry, inUsersWords(names)] as const] : [];
    }),
  );
}

/** ptxas itself knows `vprintf`, which the driver's PTX may call. */
export const hasOutsideFunctions = (ptx: string) => /^\.extern \.func\s+(?:\([^)]*\)\s*)?(?!vprintf\b)\w/m.test(ptx);

export function unresolvedCalls(ptx: string): UnresolvedCalls {
  const found = hasOutsideFunctions(ptx) ? [...unresolvedIn(parsePtx(ptx))] : [];
  return Object.fromEntries(found.flatMap(([{ name, isKernel }, calls]) => (isKernel ? [[name, calls]] : [])));
}

const mostKernelsNamed = 4;

export function describeUnresolved(calls: UnresolvedCalls): string {
  const kernels = Object.keys(calls);
  const names = [...new Set(Object.values(calls).flat())].sort();
  const subject =
    kernels.length > mostKernelsNamed ? `the ${plural(kernels.length, 'kernel')} with such calls` : kernels.join(', ');
  return `libclc has no ${names.join(', ')} for NVIDIA, so the offline build has no figures for ${subject}. NVIDIA's driver can give them.`;
}
