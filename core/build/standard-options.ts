import { join } from 'shlex';
import { splitOptions } from './options';

export const standardOptions = [
  {
    flag: '-cl-fast-relaxed-math',
    title: 'Fast relaxed maths',
    description: 'Unsafe and finite-only maths together, with less exact built-ins.',
  },
  { flag: '-cl-mad-enable', title: 'Allow mad', description: 'a * b + c may become one, less exact, operation.' },
  {
    flag: '-cl-unsafe-math-optimizations',
    title: 'Unsafe maths',
    description: 'Rearranges arithmetic in ways that IEEE 754 forbids.',
  },
  {
    flag: '-cl-finite-math-only',
    title: 'Finite maths only',
    description: 'Assumes that no value is NaN or infinite.',
  },
  { flag: '-cl-no-signed-zeros', title: 'No signed zeros', description: 'Treats -0.0 and 0.0 as the same.' },
  { flag: '-cl-denorms-are-zero', title: 'Flush denormals', description: 'The tiniest values may become zero.' },
  {
    flag: '-cl-single-precision-constant',
    title: 'Float constants',
    description: 'A literal such as 0.5 is a float, not a double.',
  },
  {
    flag: '-cl-fp32-correctly-rounded-divide-sqrt',
    title: 'Exact divide and sqrt',
    description: 'Rounds both correctly for floats, where the device can.',
  },
  {
    flag: '-cl-uniform-work-group-size',
    title: 'Uniform groups',
    description: 'Promises that the group size divides the global size.',
  },
  { flag: '-cl-opt-disable', title: 'No optimisation', description: 'Turns the optimiser off.' },
  { flag: '-Werror', title: 'Warnings are errors', description: 'Any warning fails the build.' },
  { flag: '-w', title: 'No warnings', description: 'Hides every warning.' },
];

const versionPrefix = '-cl-std=';

/** Nothing while a quote is left open. */
export function optionWords(options: string): string[] | undefined {
  try {
    return splitOptions(options);
  } catch {
    return undefined;
  }
}

export const withFlag = (words: string[], flag: string, isOn: boolean) =>
  join([...words.filter((word) => word !== flag), ...(isOn ? [flag] : [])]);

export const languageVersionIn = (words: string[]) =>
  words.findLast((word) => word.startsWith(versionPrefix))?.slice(versionPrefix.length) ?? '';

export const withLanguageVersion = (words: string[], version: string) =>
  join([...words.filter((word) => !word.startsWith(versionPrefix)), ...(version ? [versionPrefix + version] : [])]);
