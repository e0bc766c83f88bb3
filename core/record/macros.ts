// The printed source must take the branches that the device's compiler takes, and a compiler has macros of its own.
import { answerMacro } from '../source/condition';
import type { ProgramModel } from '../source/model';

export const macroMismatch = 'clpad_macro_mismatch';

const isWholeNumber = (text: string) => /^\(*-?(0x[\da-f]+|\d+)[ul]*\)*$/i.test(text);

const isQuery = (name: string) => name.endsWith(')');

/** The names whose meaning the front end assumed: those that it found undefined, and the device's that the text has. */
export function assumedMacros({ units }: ProgramModel, predefined: Record<string, string>): string[] {
  const names = new Set(units.flatMap(({ preprocessed }) => preprocessed.undefinedTests.map(({ name }) => name)));
  const texts = units.flatMap(({ preprocessed }) => [...preprocessed.files.values()].map(({ text }) => text));
  for (const name of Object.keys(predefined)) if (texts.some((text) => text.includes(name))) names.add(name);
  return [...names].filter((name) => /^\w+$/.test(name) || /^__has_\w+\(\w+\)$/.test(name));
}

/** Lines that fail a build if the compiler disagrees about any of the names. */
export function macroGuards(names: string[], predefined: Record<string, string>): string {
  const guard = (name: string) => {
    if (isQuery(name)) return `#if ${name}`;
    const value = Object.hasOwn(predefined, name) ? predefined[name] : undefined;
    if (value === undefined) return `#ifdef ${name}`;
    return /^\d+$/.test(value) ? `#if !defined(${name}) || ${name} + 0 != ${value}` : `#ifndef ${name}`;
  };
  return names.map((name) => `${guard(name)}\n#error ${macroMismatch}\n#endif\n`).join('');
}

/** A kernel that writes a line for each name that its compiler defines. */
export function macroProbe(names: string[]): string {
  const lines = names.map((name) => {
    if (isQuery(name)) return `#if ${name}\n"${answerMacro(name)}=1\\n"\n#endif\n`;
    // These cannot be expanded outside a condition.
    const value = /^__(has|is)_/.test(name) ? '"1"' : `CLPAD_TEXT(${name})`;
    return `#ifdef ${name}\n"${name}=" ${value} "\\n"\n#endif\n`;
  });
  return `#define CLPAD_QUOTED(text) #text\n#define CLPAD_TEXT(name) CLPAD_QUOTED(name)
constant char clpad_text[] = ""\n${lines.join('')};
kernel void clpad_macros(global char *out) {
  size_t at = get_global_id(0);
  out[at] = at < sizeof(clpad_text) ? clpad_text[at] : 0;
}`;
}

/** Corrects the device's macros from the probe's output. One that is no whole number is left for the compiler to expand. */
export function correctedMacros(
  predefined: Record<string, string>,
  names: string[],
  output: string,
): Record<string, string> {
  const kept = Object.entries(predefined).filter(([name]) => !names.includes(name));
  const found = Array.from(output.matchAll(/^(\w+)=(.*)$/gm), ([, name = '', value = '']) => [
    name,
    isWholeNumber(value) || value === '' ? value : name,
  ]);
  return Object.fromEntries([...kept, ...found]);
}
