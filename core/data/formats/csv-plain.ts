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

// No group repeats in these patterns: a row of millions of cells would overflow the matcher's stack.
const plainLine = /^-?\d[-+.\deE,\t ]*$/m;
const openingLength = 4096;

/** The count of cells that every line has, if they agree. */
function columnsOf(body: string, delimiter: string): number | undefined {
  let [columns, next] = [0, body.indexOf(delimiter)];
  for (let end = -1; end < body.length;) {
    end = body.indexOf('\n', end + 1);
    if (end < 0) end = body.length;
    let cells = 1;
    for (; next >= 0 && next < end; next = body.indexOf(delimiter, next + 1)) cells++;
    if (cells !== (columns ||= cells)) return undefined;
  }
  return columns;
}

/** Nothing unless every line after the headings has the same count of plain numbers. Lines end in `\n`. */
export function readPlainRows(text: string): PlainRows | undefined {
  const first = plainLine.exec(text);
  if (!first) return undefined;
  const delimiter = /[,\t ]/.exec(first[0])?.[0] ?? ',';
  const body = text.slice(first.index).trimEnd();
  const columns = new RegExp(`[^-+.\\deE\\n${delimiter}]`).test(body) ? undefined : columnsOf(body, delimiter);
  if (!columns) return undefined;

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
