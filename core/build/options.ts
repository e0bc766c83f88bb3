import { split } from 'shlex';
import { Refusal } from '../outcome';

/** Build options taken apart. Macros and paths never travel in an option string, where drivers split them. */
export interface BuildOptions {
  flags: string[];
  /** In order. A missing value undefines. */
  defines: { name: string; value?: string }[];
  includePaths: string[];
  /** Files named by `-include`. */
  prelude: string[];
}

// Nothing here can make a compiler load a plug-in, run a program or write a file.
const allowedFlags = [
  /^-cl-[\w-]+(=[\w.+,-]+)?$/,
  /^-W(?!.,)[\w#+-]+(=[\w-]+)?$/,
  /^-(w|g|O[0-5sz]|pedantic(-errors)?|nv-line-info|enable-link-options)$/,
  /^-f(no-)?(fast-math|unroll-loops|signed-char|unsigned-char|strict-aliasing|inline(-functions)?|(slp-)?vectorize|bin-\w+)$/,
  /^-ffp-contract=(on|off|fast)$/,
  /^-ferror-limit=\d+$/,
];

export const isNvidiaFlag = (flag: string) => /^-(cl-)?nv-/.test(flag);

/** The flags that reach ptxas, and so also apply to a link or to a program made from PTX. */
export const assemblerFlags = (flags: readonly string[]) => flags.filter((flag) => flag.startsWith('-cl-nv-'));

/** `NAME` or `NAME=VALUE`, as after `-D`. */
export function parseDefine(text: string): { name: string; value: string } {
  const equals = text.indexOf('=');
  return equals < 0 ? { name: text, value: '1' } : { name: text.slice(0, equals), value: text.slice(equals + 1) };
}

export function splitOptions(text: string): string[] {
  try {
    // A backslash is part of a Windows path, unless it escapes a quote or a space.
    return split(text.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\["' ]|\\/g, (found) => (found === '\\' ? '\\\\' : found)));
  } catch {
    throw new Refusal(`The options have a quote that is never closed: ${text}`, { padPath: ['options'] });
  }
}

/** An option that takes a value, which is either attached or the next word. */
export function valueOptionOf(word: string) {
  const [, kind, attached] = /^-(include$|[DUI])(.*)$/s.exec(word) ?? [];
  return kind ? { kind, attached } : undefined;
}

export function parseOptions(text: string): BuildOptions {
  const options: BuildOptions = { flags: [], defines: [], includePaths: [], prelude: [] };
  const refuse = (message: string) => new Refusal(message, { padPath: ['options'] });
  const rest = splitOptions(text);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const { kind, attached } = valueOptionOf(word) ?? {};
    if (!kind) {
      if (!allowedFlags.some((pattern) => pattern.test(word))) {
        throw refuse(
          `The option "${word}" is not allowed. Remove it: CLPad passes on only -cl-…, -D, -U, -I, -include, and flags for warnings and optimisation.`,
        );
      }
      options.flags.push(word);
      continue;
    }
    const value = attached || rest.shift();
    if (!value) throw refuse(`The option "${word}" needs a value after it.`);
    if (kind === 'D') options.defines.push(parseDefine(value));
    else if (kind === 'U') options.defines.push({ name: value });
    else (kind === 'I' ? options.includePaths : options.prelude).push(value);
  }
  return options;
}
