// Most large tables are written by a program, and are nothing but numbers that JSON could hold. Those are read by
// JSON.parse, which makes no string for each cell.

/** The lines from `firstRow`, counted from 1, to the end of a text. */
export interface PlainRows {
  firstRow: number;
  columns: number;
  values: number[];
  /** The text up to the end of the first few of them. */
  opening: string;
}

const plainLine = /^-?\d[-+.\deE]*(?:([,\t ])[-+.\deE]+(?:\1[-+.\deE]+)*)?$/m;
const openingLength = 4096;

/** Nothing unless every line after the headings has the same count of plain numbers. Lines end in `\n`. */
export function readPlainRows(text: string): PlainRows | undefined {
  const first = plainLine.exec(text);
  if (!first) return undefined;
  const [line, delimiter = ','] = first;
  const columns = line.split(delimiter).length;
  const body = text.slice(first.index).trimEnd();
  const cell = '[-+.\\deE]+';
  const otherLine = new RegExp(`\\n(?!(?:${cell}${delimiter}){${columns - 1}}${cell}(?:\\n|$))`);
  if (otherLine.test(`\n${body}`)) return undefined;

  let values: number[];
  try {
    values = JSON.parse(`[${body.replace(delimiter === ',' ? /\n/g : /\s/g, ',')}]`) as number[];
  } catch {
    return undefined;
  }
  // A larger integer would have been rounded.
  for (const value of values) if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return undefined;
  const openingEnd = text.indexOf('\n', first.index + openingLength);
  const firstRow = text.slice(0, first.index).split('\n').length;
  return { firstRow, columns, values, opening: openingEnd < 0 ? text : text.slice(0, openingEnd) };
}
