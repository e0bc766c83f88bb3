import { parseDecimal } from '../../expr/literal';
import { canonical, type Value } from '../../expr/value';

export type DecimalMark = '.' | ',';

const grouped = {
  '.': /^[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?=\.|$)/,
  ',': /^[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?=,|$)/,
};

function parseUnsigned(text: string, mark: DecimalMark): Value | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^inf(inity)?$/i.test(text)) return Infinity;
  if (/^0x[\da-f]{1,16}$/i.test(text)) return canonical(BigInt(text));
  const plain = text.replace(grouped[mark], (digits) => digits.replace(/\D/g, ''));
  if (mark === ',' && plain.includes('.')) return undefined;
  const value = parseDecimal(plain.replace(mark, '.'));
  return value === Infinity ? undefined : value;
}

/** A number as a spreadsheet or a program writes it, with or without thousands separators. */
export function parseCell(cell: string, mark: DecimalMark): Value | undefined {
  if (mark === '.' && /^-?\d{1,15}(\.\d+)?$/.test(cell)) return Number(cell);
  if (mark === ',' && /^-?\d{1,15}(,\d+)?$/.test(cell)) return Number(cell.replace(',', '.'));
  if (/^(true|false)$/i.test(cell)) return Number(/^t/i.test(cell));
  // Only full-width forms: normalising everything would turn 10² into 102.
  const text = cell.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC'));
  const value = parseUnsigned(text.replace(/^[-+−]/, ''), mark);
  return value !== undefined && /^[-−]/.test(text) ? -value : value;
}
