import { resolve } from 'node:path';
import type { Command } from 'commander';
import { parseDefine } from '../core/build/options';
import { defaultTimeoutSeconds, type Job } from '../core/contract/job';
import { Refusal } from '../core/outcome';

export interface JobOptions {
  device?: string;
  kernel?: string;
  launch?: string;
  global?: string;
  local?: string;
  set?: string[];
  define?: string[];
  include?: string[];
  options?: string[];
  timeout?: string;
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** A command that takes FILE and the shared flags. */
export const jobCommand = (program: Command, name: string, description: string) =>
  program
    .command(name)
    .description(description)
    .argument('<file>', 'a kernel source, a pad or a saved binary')
    .option('--device <device>', 'an index, or part of a platform or device name (default: a GPU before a CPU)')
    .option('--kernel <name>', 'the kernel to launch')
    .option('--launch <name>', "one of the pad's named launches")
    .option('--global <sizes>', 'the global size, such as 64,64')
    .option('--local <sizes>', 'the work-group size, such as 8,8')
    .option('--set <name=value>', 'a var or a scalar argument (repeatable)', repeated)
    .option('-D, --define <name=value>', 'a macro (repeatable)', repeated)
    .option('-I, --include <folder>', 'a folder for #include (repeatable)', repeated)
    .option('--options <text>', "build options, added to the pad's", repeated)
    .option('--timeout <seconds>', `the time limit (default: ${defaultTimeoutSeconds})`);

/** Splits `NAME=VALUE`. `form` shows the flag as it should be typed. */
export function namedValue(text: string, form: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new Refusal(`"${text}" lacks a name or a value. Write ${form}.`);
  return [name.trim(), value];
}

function sizes(flag: string, text?: string): string[] | undefined {
  // A comma inside brackets belongs to a function, and an x between digits is a multiplication sign.
  const parts = /^[1-9]\d*(x\d+)+$/.test(text ?? '') ? text?.split('x') : text?.split(/,(?![^(]*\))/);
  if (parts && (parts.length > 3 || parts.some((part) => !part.trim()))) {
    throw new Refusal(`${flag} takes one to three sizes with commas between, such as 64,64, not "${text}".`);
  }
  return parts;
}

export function positiveNumber(flag: string, text?: string): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new Refusal(`${flag} takes a number above zero, not "${text}".`);
}

export function targetOf({ target }: { target?: string }): string | undefined {
  if (target === '') throw new Refusal('--target needs an architecture, such as sm_90.');
  return target;
}

export function jobOf(file: string, options: JobOptions): Job {
  const defines = options.define?.map(parseDefine).map(({ name, value }) => [name, value]);
  return {
    file: resolve(file),
    device: options.device,
    explicit: true,
    timeoutSeconds: positiveNumber('--timeout', options.timeout),
    overrides: {
      kernel: options.kernel,
      launch: options.launch,
      global: sizes('--global', options.global),
      local: sizes('--local', options.local),
      set: options.set && Object.fromEntries(options.set.map((text) => namedValue(text, '--set NAME=VALUE'))),
      defines: defines && Object.fromEntries(defines),
      folder: process.cwd(),
      includePaths: options.include,
      options: options.options?.join(' '),
    },
  };
}
