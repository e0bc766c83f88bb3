// The PTX of NVIDIA's OpenCL driver differs from CUDA's in how a launch's facts and its `local` and `constant`
// arguments arrive. Each change here leaves the assembler as nearly as possible with the same work.
import { functionsOf } from '../nvidia/listing';
import { parsePtx } from '../nvidia/ptx';
import { Refusal } from '../outcome';

/**
 * Ten words that take the place of the driver's `%envreg` registers: the first group (0 to 2), the global offset
 * (3 to 5), the number of groups (6 to 8) and the number of dimensions (9).
 */
export const environmentVariable = '__clpad_environment';
/** A kernel that writes the address at which a group's `local` memory starts, which differs between GPUs. */
export const localStartKernel = '__clpad_local_start';

const additions = `.const .align 4 .b32 ${environmentVariable}[10];
.extern .shared .b8 __clpad_local[];
.entry ${localStartKernel}(.param .u64 to)
{
	.reg .u64 %to;
	.reg .u32 %start;
	ld.param.u64 %to, [to];
	mov.u32 %start, __clpad_local;
	st.global.u32 [%to], %start;
	ret;
}`;

export interface CudaModule {
  ptx: string;
  /** For each kernel and argument, the alignment of a `local` pointer, which is now a plain address. */
  localAlignments: Map<string, (number | undefined)[]>;
}

/** The start of a kernel up to its parameters, its name, its parameters, and the rest up to its body. */
const entry = /^((?:\.(?:visible|weak)\s+)*\.entry\s+([\w$]+)\s*\()([^)]*)(\)[^{;]*\{)/gm;
const environmentRead = /\bmov\.([bus]32)\s+([\w%$]+)\s*,\s*%envreg(\d)\s*;/g;
const sharedPointer = /\s*\.ptr\s*\.shared(?:\s*\.align\s+(\d+))?/;
const printPrototype = /^(?:\.extern\s+)?(\.func\s*\([^)]*?([\w$]+)\s*\)\s*vprintf\s*\([^)]*\))\s*;/m;

const parametersOf = (list: string) => list.split(',').filter((parameter) => parameter.trim());

/** Once any kernel has a `constant` argument, the assembler keeps all of a program's constants in global memory. */
function withConstantsInGlobalMemory(ptx: string): string {
  if (!/\.ptr\s*\.const\b/.test(ptx)) return ptx;
  return ptx.replace(/^[ \t]*\.file\b.*|\bld\.const\b|\.const\b/gm, (text) =>
    text === '.const' ? '.global' : text === 'ld.const' ? 'ld.global.nc' : text,
  );
}

/** CUDA refuses a whole program in which any kernel uses one of OpenCL's samplers. */
function withOnly(kernels: readonly string[], ptx: string): string {
  const listing = parsePtx(ptx);
  const reached = new Set(kernels.flatMap((kernel) => functionsOf(listing, kernel)));
  const dropped = new Set(listing.functions.flatMap((each) => (reached.has(each) ? [] : each.lines)));
  return listing.lines
    .filter((line) => !dropped.has(line) && !/^[\w.\s]*\.global\s+\.(?:sampler|tex|surf)ref\b/.test(line.text))
    .map(({ text }) => text)
    .join('\n');
}

/** CUDA's own printf crashes the process on OpenCL's formats. */
const withoutPrinting = (ptx: string) => ptx.replace(printPrototype, '$1\n{\n\tst.param.b32 [$2], 0;\n\tret;\n}');

/** These kernels of the driver's PTX, in a form that `cuModuleLoadData` takes. One module serves every launch. */
export function toCudaModule(driverPtx: string, kernels: readonly string[]): CudaModule {
  const localAlignments: CudaModule['localAlignments'] = new Map();
  const ptx = withoutPrinting(withOnly(kernels, withConstantsInGlobalMemory(driverPtx)))
    .replace(entry, (_, start: string, name: string, list: string, rest: string) => {
      const pointers = parametersOf(list).map((parameter) => sharedPointer.exec(parameter));
      localAlignments.set(
        name,
        pointers.map((match) => (match ? Number(match[1] ?? 1) : undefined)),
      );
      return start + list.replace(new RegExp(sharedPointer, 'g'), '') + rest;
    })
    .replace(
      environmentRead,
      (_, type: string, register: string, word: string) =>
        `ld.const.${type} ${register}, [${environmentVariable}+${4 * Number(word)}];`,
    )
    .replace(/,\s*texmode_independent/, '')
    .replace(/^\.address_size.*/m, (line) => `${line}\n${additions}`);
  const [unknown] = /%envreg\d+/.exec(ptx) ?? [];
  if (unknown)
    throw new Refusal(`The program reads ${unknown}, which only OpenCL's driver can set. Leave that code out.`, {
      status: 'unavailable',
    });
  return { ptx, localAlignments };
}

/**
 * The driver does not say which group size it picks for a launch that names none. With one more argument that is not
 * null, each kernel of this PTX writes the three sizes there and returns. The rest stays, so that it needs as much.
 */
export function withGroupProbe(driverPtx: string): string {
  const store = (axis: string, index: number) =>
    `mov.u32 %size, %ntid.${axis}; @%asked st.global.u32 [%to+${4 * index}], %size;`;
  const probe = [
    '{ .reg .pred %asked; .reg .u32 %size; .reg .u64 %to;',
    'ld.param.u64 %to, [__clpad_group]; setp.ne.u64 %asked, %to, 0;',
    ...['x', 'y', 'z'].map(store),
    '@%asked ret; }',
  ].join('\n\t');
  return driverPtx.replace(entry, (_, start: string, __, list: string, rest: string) => {
    const declared = [...parametersOf(list), '\n\t.param .u64 .ptr .global .align 4 __clpad_group'];
    return `${start}${declared.map((each) => each.trimEnd()).join(',')}\n${rest}\n\t${probe}`;
  });
}

export const usesAtomics = (ptx: string) => /^[^/"\n]*\b(?:atom|red)\.\w/m.test(ptx);
