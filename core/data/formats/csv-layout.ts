// Which rows of a table are headings, and which columns only label the rows. pandas writes both by default.
import { Refusal } from '../../outcome';
import { type ClType, lanesOf } from '../../types/cl-type';
import { parseCell } from './csv-number';
import { findLanes } from './lane-names';

/** What the buffer settles about a file that could be read in two ways. */
export interface CsvHints {
  valueCount?: number;
  type?: ClType;
}

export interface Row {
  /** Counted from 1. */
  number: number;
  /** Without the empty cells at its end. */
  cells: string[];
  /** With them. */
  width: number;
}

export interface Layout {
  /** Over the columns of `body`. */
  headings: string[];
  body: Row[];
  /** The columns at the left that hold no values. */
  skippedColumns: number;
  /** A first row that was read as values, and may be the headings that pandas gives to unnamed columns. */
  doubtfulRow?: string;
}

const isNumber = (cell: string) => (parseCell(cell, '.') ?? parseCell(cell, ',')) !== undefined;
const isInteger = (cell: string) => /^(0|[1-9]\d*)$/.test(cell);
/** pandas writes a whole float as `1.0`, and so never as an integer. */
const hasIntegers = ({ cells }: Row) => cells.some((cell) => /^[-+]?\d+$/.test(cell));
const countsFrom = (first: number, cells: (string | undefined)[]) =>
  cells.every((cell, index) => cell === String(first + index));

export const isComplex = (cell: string) => /^\(?[-+]?[\d.][-+\d.e]*j\)?$/i.test(cell);
export const isComment = (line: string) => /^\s*#( |$)/.test(line);

/** Not a mistyped number, and not a spreadsheet's mark for a missing one. */
export const isLabel = (cell: string) =>
  !isNumber(cell) && !isComplex(cell) && !/^([-+]?[\d.,]+(e[-+]?\d+|\S)?|#N\/A|#\S+[!?]|N\/?A|NULL)$/i.test(cell);

/** Numbers for headings, as in `,0,1,2` or `,2019,2020`, with an empty corner above the rows' labels. */
function isNumberedHeader({ cells }: Row, below: Row[]): boolean {
  const corner = cells.findIndex(Boolean);
  const [names, labels] = [cells.slice(corner), below.map((row) => row.cells[0] ?? '')];
  if (corner < 1 || !labels.every(Boolean)) return false;
  return (
    countsFrom(0, names) ||
    (labels.length > 0 &&
      (labels.every(isLabel) || (countsFrom(0, labels) && names.every((name) => isInteger(name) || isLabel(name)))))
  );
}

/** The header, if any, and every row after it. */
function splitHeader(all: Row[], type?: ClType): { header?: Row; rows: Row[] } {
  const filled = all.filter(({ cells }) => cells.length > 0);
  const isHeading = (row: Row, index: number) =>
    isComment(row.cells[0] ?? '') ||
    row.cells.every((cell) => !cell || isLabel(cell)) ||
    (row.cells[0] === '' && isNumberedHeader(row, filled.slice(index + 1)));
  const start = filled.findIndex((row, index) => !isHeading(row, index));
  const first = filled[start];
  if (!first) throw new Refusal('it holds no numbers. Check that it is the right file.');
  const above = filled.slice(0, start);
  const full = above.filter(({ cells }) => cells.length === first.width);
  const indexed = full.at(-1)?.cells[0] === '' ? full.at(-1) : undefined;
  // Under several rows of headings, pandas gives the index's name a row of its own. Any other such row lacks its values.
  const last = indexed && full.length === 1 ? indexed : above.at(-1);
  const rows = all.filter(({ number, cells }) => number > (last?.number ?? 0) && !isComment(cells[0] ?? ''));
  // A row of units may stand between the names and the values.
  const matches = ({ cells }: Row) => (type ? findLanes(cells, type).filter((index) => index !== undefined).length : 0);
  const named =
    full.length > 1 && type && lanesOf(type).length > 1 ? full.findLast((row) => matches(row) > 0) : undefined;
  return { header: named ?? indexed ?? last, rows };
}

/** How many columns at the left are a margin, or labels under an empty corner. */
function marginOf(header: Row | undefined, body: Row[]): number {
  if (header && header.cells.length === body[0]?.width)
    return Math.max(
      0,
      header.cells.findIndex((cell) => cell && !/^Unnamed: \d+$/.test(cell)),
    );
  return body.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
}

/** pandas writes a named index like any other column. Only the buffer can say which it is. */
function isNamedIndex(headings: string[], body: Row[], { type, valueCount }: CsvHints): boolean {
  const [name = '', ...others] = headings;
  if (others.length === 0 || headings.length !== body[0]?.cells.length) return false;
  const labels = body.map(({ cells }) => cells[0]);
  if (!/^(index|idx|id)$/i.test(name) && !(body.length > 1 && countsFrom(0, labels))) return false;
  if (valueCount !== undefined) return valueCount === body.length * others.length;
  const lanes = type ? lanesOf(type).length : 1;
  if (type && lanes > 1 && (lanes === headings.length || lanes === others.length))
    return lanes === others.length && !findLanes(headings, type).includes(0);
  throw new Refusal(
    `its first column, "${name}", is ambiguous: values, or an index that numbers the rows. Give the buffer a shape, or save it without that column (index=False in pandas).`,
  );
}

/** Without an index, pandas heads unnamed columns `0,1,2`, which looks like a row of values. */
function readFirstRow([first, ...rest]: Row[], { valueCount }: CsvHints): 'values' | 'headings' | 'doubtful' {
  const cells = first?.cells ?? [];
  if (rest.length === 0 || !cells.every(isInteger) || new Set(cells).size < cells.length) return 'values';
  const [counts, isOverFloats] = [countsFrom(0, cells), !rest.some(hasIntegers)];
  if (!counts && (!isOverFloats || cells.length === 1)) return 'values';
  if (valueCount !== undefined) return valueCount === rest.length * cells.length ? 'headings' : 'values';
  if (counts && isOverFloats && cells.length > 2) return 'headings';
  // Too many lists start with 0, and too many matrices count on, for these to be refused.
  if (!isOverFloats && (cells.length === 1 || rest[0]?.cells[0] === String(cells.length))) return 'doubtful';
  throw new Refusal(
    `"${cells.slice(0, 8).join()}" in row ${first?.number} is ambiguous: values, or the headings that pandas gives to numbered columns. Give the buffer a shape, or save it with header=False.`,
  );
}

/** A row of empty cells is spacing in a spreadsheet, and a row of NaN from pandas. */
function checkEmptyRows(rows: Row[], body: Row[], delimiter: string, { valueCount }: CsvHints): void {
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last || valueCount === body.length * first.cells.length) return;
  const empty = rows.find(
    ({ number, cells, width }) =>
      cells.length === 0 &&
      width === first.width &&
      (delimiter === ',' || (number > first.number && number < last.number)),
  );
  if (!empty) return;
  throw new Refusal(
    `row ${empty.number} has only empty cells, which is ambiguous: spacing, or missing values. Remove the row, or write nan in its cells (na_rep='nan' in pandas).`,
  );
}

export function layoutOf(all: Row[], delimiter: string, hints: CsvHints): Layout {
  const { header, rows } = splitHeader(all, hints.type);
  let body = rows.filter(({ cells }) => cells.length > 0);
  const isOverColumns = header?.cells.length === body[0]?.width;
  let headings = header?.cells ?? [];
  let skippedColumns = 0;
  const dropColumns = (count: number) => {
    skippedColumns += count;
    if (count > 0) body = body.map((row) => ({ ...row, cells: row.cells.slice(count) }));
    if (isOverColumns) headings = headings.slice(count);
  };
  dropColumns(marginOf(header, body));
  if (isOverColumns && skippedColumns === 0 && isNamedIndex(headings, body, hints)) dropColumns(1);
  // A column that has a heading is there even when all of its cells are empty.
  const [first] = body;
  if (isOverColumns && first && first.cells.length < headings.length)
    body[0] = { ...first, cells: [...first.cells, ''] };

  const isHeaded = header && header.cells.length >= (first?.cells.length ?? 0);
  const firstRow = isHeaded ? 'values' : readFirstRow(body, hints);
  if (firstRow === 'headings') [headings, body] = [[], body.slice(1)];
  // Empty rows under a title are spacing: pandas writes no titles.
  const hasTitle = header && !isOverColumns;
  checkEmptyRows(
    hasTitle ? rows.filter(({ number }) => number > (body[0]?.number ?? 0)) : rows,
    body,
    delimiter,
    hints,
  );
  return {
    headings,
    body,
    skippedColumns,
    doubtfulRow: firstRow === 'doubtful' ? first?.cells.slice(0, 8).join() : undefined,
  };
}
