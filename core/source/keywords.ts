import { numericTypes } from '../types/cl-type';
import { imageKinds } from '../types/signature';
import type { Qualifiers } from './ast';

const words = (text: string) => text.split(' ');
const spellings = (text: string, qualifiers: Qualifiers) => words(text).map((word) => [word, qualifiers] as const);

export const qualifierWords = new Map<string, Qualifiers>([
  ...spellings('const __const __const__', { isConst: true }),
  ...spellings('volatile __volatile __volatile__', { isVolatile: true }),
  ...spellings('restrict __restrict __restrict__', { isRestrict: true }),
  ...spellings('global __global', { space: 'global' }),
  ...spellings('local __local', { space: 'local' }),
  ...spellings('constant __constant', { space: 'constant' }),
  ...spellings('private __private', { space: 'private' }),
  ...spellings('__generic', { space: 'generic' }),
  ...spellings('read_only __read_only', { access: 'read' }),
  ...spellings('write_only __write_only', { access: 'write' }),
  ...spellings('read_write __read_write', { access: 'readWrite' }),
]);

/** Qualifiers since OpenCL C 2.0, which older code may use as names. */
export const newerQualifierWords = new Map<string, Qualifiers>([
  ['generic', { space: 'generic' }],
  ['pipe', { isPipe: true }],
]);

export const kernelWords = new Set(words('kernel __kernel'));
export const inlineWords = new Set(words('inline __inline __inline__'));
export const attributeWords = new Set(words('__attribute__ __attribute _Alignas'));
export const typeofWords = new Set(words('__typeof__ __typeof typeof'));
export const asmWords = new Set(words('asm __asm __asm__'));
export const tagWords = new Set(words('struct union enum'));

/** Words of a declaration that are no part of its type. */
export const specifierWords = new Set([...kernelWords, ...inlineWords, ...words('static extern register _Noreturn')]);

export const integerWords = new Set(words('signed unsigned char short int long'));

export const syntaxWords = new Set([
  ...tagWords,
  ...words('typedef if else for while do switch case default return break continue goto sizeof'),
]);

export const builtInTypeNames = new Set([
  ...numericTypes.map((type) => type.name),
  ...imageKinds,
  ...words('void bool _Bool size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t clk_event_t ndrange_t'),
  ...words('image1d_buffer_t image2d_depth_t image2d_array_depth_t reserve_id_t cl_mem_fence_flags'),
  ...words('memory_order memory_scope kernel_enqueue_flags_t clk_profiling_info'),
  ...words('int uint long ulong float double size_t intptr_t uintptr_t ptrdiff_t flag').map((name) => `atomic_${name}`),
]);

/** A word that can never name a variable. */
export const isKeyword = (text: string) =>
  syntaxWords.has(text) ||
  qualifierWords.has(text) ||
  specifierWords.has(text) ||
  integerWords.has(text) ||
  attributeWords.has(text) ||
  text === 'void' ||
  text === 'float' ||
  text === 'double';
