import type { AssemblyLanguage, ListingLine } from './listing';
import { ptxModifiers, ptxOpcodes, ptxSpecialRegisters } from './ptx-help';
import { sassModifiers, sassOpcodes, sassRegisters } from './sass-help';

/** Names, opcodes with their modifiers, registers and literals. */
export const assemblyWord = /[\w$%.]+(?:::[\w.]+)*/g;

export const floatLiteral = /\b0(?:[fF][\dA-Fa-f]{8}|[dD][\dA-Fa-f]{16})\b/g;

/** The value of a PTX literal such as `0f3F800000`, in the fewest digits that give it back. */
export function decodeFloat(literal: string): string {
  const bytes = new DataView(new ArrayBuffer(8));
  const isDouble = literal.length > 10;
  bytes.setBigUint64(0, BigInt(`0x${literal.slice(2)}`));
  const value = isDouble ? bytes.getFloat64(0) : bytes.getFloat32(4);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NAN' : value > 0 ? 'INFINITY' : '-INFINITY';
  let shortest = value;
  for (let digits = 9; digits > 0 && !isDouble; digits--)
    if (Math.fround(Number(value.toPrecision(digits))) === value) shortest = Number(value.toPrecision(digits));
  const text = Object.is(value, -0) ? '-0' : String(shortest);
  return `${text}${/[.e]/.test(text) ? '' : '.0'}${isDouble ? '' : 'f'}`;
}

const lookUp = (table: Record<string, string>, key: string) => (Object.hasOwn(table, key) ? table[key] : undefined);

const typeWords: Record<string, string> = {
  s: 'signed integer',
  u: 'unsigned integer',
  f: 'float',
  b: 'value of any type',
};

function modifierHelp(language: AssemblyLanguage, modifier: string): string | undefined {
  const lower = modifier.toLowerCase();
  const [, family = '', bits] = /^([sufb])(8|16|32|64|128)$/.exec(lower) ?? [];
  if (bits) return `${bits}-bit ${typeWords[family]}.`;
  if (/^v[248]$/.test(modifier)) return `${modifier.slice(1)} values in one access.`;
  if (language === 'ptx') return lookUp(ptxModifiers, modifier) ?? lookUp(ptxOpcodes, modifier);
  return lookUp(sassModifiers, modifier) ?? (/^(EQ|NE|[LG][TE])U?$/.test(modifier) ? ptxModifiers[lower] : undefined);
}

function opcodeHelp(language: AssemblyLanguage, base: string): string | undefined {
  if (language === 'ptx') return lookUp(ptxOpcodes, base);
  const perLane = base.startsWith('U') ? lookUp(sassOpcodes, base.slice(1)) : undefined;
  return lookUp(sassOpcodes, base) ?? (perLane && `${perLane} Done once for the whole warp.`);
}

function registerHelp(language: AssemblyLanguage, name: string): string | undefined {
  const family = name.replace(/\d+$/, '');
  if (language === 'sass') return lookUp(sassRegisters, family);
  return family.startsWith('%') ? lookUp(ptxSpecialRegisters, family.slice(1)) : undefined;
}

/** What a word of a line means, part by part. Texts are Markdown, and hold nothing of the user's. */
export function explain(
  language: AssemblyLanguage,
  word: string,
  line: Pick<ListingLine, 'operation'>,
): { term: string; text: string }[] {
  if (word.match(floatLiteral)?.[0] === word) return [{ term: word, text: `\`${decodeFloat(word)}\`` }];
  const [head = '', ...modifiers] = word.replace(/::\w+/g, '').split('.');
  const isOpcode = word === line.operation?.opcode;
  const headText = isOpcode ? opcodeHelp(language, head) : registerHelp(language, head);
  const parts = [
    { term: head, text: headText },
    ...modifiers.map((modifier) => ({ term: `.${modifier}`, text: modifierHelp(language, modifier) })),
  ];
  return parts.flatMap(({ term, text }) => (text ? [{ term, text }] : []));
}
