import { numericTypes } from '../types/cl-type';
import { imageKinds } from '../types/signature';
import type { Qualifiers } from './ast';

const words = (text: string) => text.split(' ');
const bothSpellings = <Value>(entries: Record<string, Value>) =>
  Object.entries(entries).flatMap(([word, value]): [string, Value][] => [
    [word, value],
    [`__${word}`, value],
  ]);

export const qualifierWords = new Map<string, Qualifiers>(
  bothSpellings<Qualifiers>({
    const: { isConst: true },
    global: { space: 'global' },
    local: { space: 'local' },
    constant: { space: 'constant' },
    private: { space: 'private' },
    read_only: { access: 'read' },
    write_only: { access: 'write' },
    read_write: { access: 'readWrite' },
  }),
).set('__generic', { space: 'generic' });

export const kernelWords = new Set(words('kernel __kernel'));
export const inlineWords = new Set(words('inline __inline __inline__'));
export const attributeWords = new Set(words('__attribute__ __attribute __declspec _Alignas'));

/** Words that change nothing in the model's types. */
export const ignoredWords = new Set([
  ...kernelWords,
  ...inlineWords,
  ...words('static extern register volatile __volatile__ restrict __restrict __restrict__ __extension__'),
]);

export const integerWords = new Set(words('signed unsigned char short int long'));

export const syntaxWords = new Set(
  words('typedef struct union enum if else for while do switch case default return break continue goto sizeof'),
);

export const builtInTypeNames = new Set([
  ...numericTypes.map((type) => type.name),
  ...imageKinds,
  ...words('void bool size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t clk_event_t ndrange_t'),
  ...words('image1d_buffer_t image2d_depth_t image2d_array_depth_t reserve_id_t cl_mem_fence_flags'),
]);
