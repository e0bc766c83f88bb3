// The PTX of NVIDIA's OpenCL driver differs from CUDA's in how a launch's facts and its `local` and `constant`
// arguments arrive. Each change here leaves the assembler as nearly as possible with the same work.
import { Refusal } from '../outcome';

/**
 * The driver's `%envreg` registers: the first group (0 to 2), the global offset (3 to 5), the number of groups (6 to 8)
 * and the number of dimensions (9).
 */
export const environmentWords = 10;
/** Functions cannot see a kernel's parameters, so they read those words from this variable. */
export const environmentVariable = '__clpad_environment';

const environmentParameter = '__clpad_launch';
const localArea = '__clpad_local';
/** That of OpenCL's widest type. */
const widestAlignment = 128;

export interface CudaKernel {
  /** By argument, the alignment of a `local` pointer. Its value is an offset into the launch's shared memory. */
  localAlignments: (number | undefined)[];
}

export interface CudaModule {
  ptx: string;
  /** Each takes the environment's words after its own arguments. */
  kernels: Map<string, CudaKernel>;
  hasEnvironmentVariable: boolean;
}

/** A kernel's name, its parameters, its directives, and its body up to the next function. */
const entry =
  /^((?:\.(?:visible|weak)\s+)*\.entry\s+([\w$]+)\s*\()([^)]*)(\)[^{;]*\{)([^]*?)(?=^(?:\.(?:visible|weak|extern)\s+)*\.(?:entry|func)\b|(?![^]))/gm;
const environmentRead = /\bmov\.([bus]32)\s+([\w%$]+)\s*,\s*%envreg(\d)\s*;/g;
const sharedPointer = /\s*\.ptr\s*\.shared(?:\s*\.align\s+(\d+))?/;

const parametersOf = (list: string) => list.split(',').filter((parameter) => parameter.trim());
const parameterList = (parameters: string[]) => `${parameters.map((each) => each.trimEnd()).join(',')}\n`;

const readEnvironmentFrom = (code: string, space: string, name: string) =>
  code.replace(
    environmentRead,
    (_, type: string, register: string, word: string) =>
      `ld.${space}.${type} ${register}, [${name}+${4 * Number(word)}];`,
  );

/** Once any kernel has a `constant` argument, the assembler keeps all of a program's constants in global memory. */
function withConstantsInGlobalMemory(ptx: string): string {
  if (!/\.ptr\s*\.const\b/.test(ptx)) return ptx;
  return ptx.replace(/^\s*\.file\b.*|\bld\.const\b|\.const\b/gm, (text) =>
    text === '.const' ? '.global' : text === 'ld.const' ? 'ld.global.nc' : text,
  );
}

function addingLocalArea(body: string, names: Set<string>): string {
  return body.replace(
    /\bld\.param\.[bus](32|64)\s+([\w%$]+)\s*,\s*\[([\w$]+)(?:\+0)?\]\s*;/g,
    (load, bits: string, register: string, name: string) =>
      names.has(name)
        ? `${load} { .reg .u${bits} %area; mov.u${bits} %area, ${localArea}; add.u${bits} ${register}, ${register}, %area; }`
        : load,
  );
}

/** The driver's PTX in a form that `cuModuleLoadData` takes. One module serves every launch. */
export function toCudaModule(driverPtx: string): CudaModule {
  const kernels = new Map<string, CudaKernel>();
  const rewritten = withConstantsInGlobalMemory(driverPtx).replace(
    entry,
    (_, start: string, name: string, list: string, directives: string, body: string) => {
      const parameters = parametersOf(list);
      const matches = parameters.map((parameter) => sharedPointer.exec(parameter));
      kernels.set(name, { localAlignments: matches.map((match) => (match ? Number(match[1] ?? 1) : undefined)) });
      const locals = parameters
        .filter((_, index) => matches[index])
        .map((each) => /[\w$]+(?=\s*$)/.exec(each)?.[0] ?? '');
      const declared = [
        ...parameters.map((parameter) => parameter.replace(sharedPointer, '')),
        `\n\t.param .align 4 .b8 ${environmentParameter}[${4 * environmentWords}]`,
      ];
      const code = readEnvironmentFrom(addingLocalArea(body, new Set(locals)), 'param', environmentParameter);
      return start + parameterList(declared) + directives + code;
    },
  );
  const whole = readEnvironmentFrom(rewritten, 'const', environmentVariable);
  const [unknown] = /%envreg\d+/.exec(whole) ?? [];
  if (unknown)
    throw new Refusal(`The program reads ${unknown}, which only OpenCL's driver can set. Leave that code out.`, {
      status: 'unavailable',
    });
  const hasEnvironmentVariable = whole !== rewritten;
  const declarations = [
    hasEnvironmentVariable && `.const .align 4 .b32 ${environmentVariable}[${environmentWords}];`,
    whole.includes(localArea) && `.extern .shared .align ${widestAlignment} .b8 ${localArea}[];`,
  ].filter(Boolean);
  const ptx = whole
    .replace(/,\s*texmode_independent/, '')
    .replace(/^\.address_size.*/m, (line) => [line, ...declarations].join('\n'));
  return { ptx, kernels, hasEnvironmentVariable };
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
  return driverPtx.replace(entry, (_, start: string, __, list: string, directives: string, body: string) => {
    const declared = [...parametersOf(list), '\n\t.param .u64 .ptr .global .align 4 __clpad_group'];
    return `${start}${parameterList(declared)}${directives}\n\t${probe}${body}`;
  });
}

export const usesAtomics = (ptx: string) => /^[^/"\n]*\b(?:atom|red)\.\w/m.test(ptx);
