import type { AssemblyLanguage, ListingLine } from './listing';

export const registerPatterns: Record<AssemblyLanguage, RegExp> = {
  ptx: /%(?:rd|rs|rq|r|fd|f|hh|h|p)\d+\b|%SPL?\b/g,
  sass: /\b(?:U?R|U?P|B)\d+\b/g,
};

const writesNothing = /^(?:st|red|bra|brx|bar|sust|sured|call|ST[GSL]?|REDG?|BRA|BRX|BSYNC|BREAK|BAR|RET|SUST)(?:\.|$)/;

/** `R4` stands for R4 to R7 in a 128-bit load. */
function widened(register: string, opcode: string): string[] {
  const [, prefix, number] = /^(U?R)(\d+)$/.exec(register) ?? [];
  if (number === undefined) return [register];
  const isPair = /\.(?:64|WIDE)\b|^D(?:ADD|MUL|FMA)|^[FI]2[FI]\.[FSU]64|^CS2R$/.test(opcode);
  const count = opcode.includes('.128') ? 4 : isPair ? 2 : 1;
  return Array.from({ length: count }, (_, index) => `${prefix}${Number(number) + index}`);
}

/** The registers that an instruction writes, and those that it reads, in the order written. */
export function registerUse(language: AssemblyLanguage, line: ListingLine): { writes: string[]; reads: string[] } {
  const { operation, operands = '' } = line;
  if (!operation) return { writes: [], reads: [] };
  // In SASS, predicates next to the destination are outputs too: a comparison's results, or a carry.
  const destination = language === 'ptx' ? /^(?:\{[^}]*\}|[^,[]*)/ : /^(?:U?P\w, (?=U?R))?[^,[]*(?:, U?P\w(?=,))*/;
  const split = writesNothing.test(operation.opcode) ? 0 : (destination.exec(operands)?.[0].length ?? 0);
  const find = (text: string): string[] => text.match(registerPatterns[language]) ?? [];
  const guard = /@!?\S+/.exec(line.text)?.[0] ?? '';
  const written = find(operands.slice(0, split));
  return {
    writes: language === 'ptx' ? written : written.flatMap((register) => widened(register, operation.opcode)),
    reads: find(`${operands.slice(split)} ${guard}`),
  };
}
