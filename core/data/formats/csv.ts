import Papa from 'papaparse';
import type { Value } from '../../expr/value';
import { plural } from '../../format';
import { failureOf, Refusal } from '../../outcome';
import { type ClType, lanesOf } from '../../types/cl-type';
import { located } from '../context';
import { decodeLanes } from '../encode';
import { codecs, fitterOf, viewOf } from '../scalar';
import type { DataTarget } from '../source';
import { type DecimalMark, parseCell } from './csv-number';
import { readPlainRows } from './csv-plain';

export interface CsvTable {
  shape: number[];
  values: Value[];
  /** The row of the file that each row of values came from, counted from 1. */
  rowNumbers: number[];
  headings: string[];
  /** The heading of a lone column, if it has a number in it as `about 1.5` does. */
  doubtfulHeading?: string;
}

/** What the buffer settles about a file that could be read in two ways. */
export interface CsvHints {
  valueCount?: number;
  /** The type is of integers, or of pairs. */
  commasSeparate?: boolean;
}

interface Row {
  number: number;
  cells: string[];
}

const isNumber = (cell: string) => (parseCell(cell, '.') ?? parseCell(cell, ',')) !== undefined;

/** Not a mistyped number, and not a spreadsheet's mark for a missing one. */
const isLabel = (cell: string) =>
  !isNumber(cell) && !/^([-+]?[\d.,]+(e[-+]?\d+|\S)?|#N\/A|#\S+[!?]|N\/?A|NULL)$/i.test(cell);

function splitRows(text: string, delimiter: string): Row[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  if (errors[0])
    throw new Refusal(`row ${(errors[0].row ?? 0) + 1} has a quote that is not closed. Close or remove it.`);
  return data.flatMap((raw, index) => {
    const cells = raw.map((cell) => cell.trim()).filter((cell) => cell || delimiter !== ' ');
    while (cells.at(-1) === '') cells.pop();
    return cells.length > 0 ? [{ number: index + 1, cells }] : [];
  });
}

const declaredDelimiter = (text: string) => /^sep=([^"\n\uFEFF])\n/i.exec(text)?.[1];

/** Titles may hold any character, so the last row decides. */
function delimiterOf(text: string): string {
  const declared = declaredDelimiter(text);
  if (declared) return declared;
  const unquoted = (line = '') => line.replace(/"[^"]*"/g, '0').trim();
  const last = unquoted(text.split('\n').findLast((line) => /[^\s,;]/.test(line)));
  return ['\t', ';', ',', ' '].find((candidate) => last.includes(candidate)) ?? ',';
}

function splitHeader(rows: Row[]): { header?: Row; body: Row[] } {
  const isPandasHeader = ({ cells }: Row) => cells.every((cell, index) => cell === (index ? String(index - 1) : ''));
  const isHeading = (row: Row) =>
    /^#( |$)/.test(row.cells[0] ?? '') || isPandasHeader(row) || row.cells.every((cell) => !cell || isLabel(cell));
  const start = rows.findIndex((row) => !isHeading(row));
  if (start < 0) throw new Refusal('it holds no numbers. Check that it is the right file.');
  const [header, body] = [rows[start - 1], rows.slice(start)];
  const countsFrom = (first: number) => body.every(({ cells }, index) => cells[0] === String(first + index));
  // pandas and R write row numbers under an empty heading.
  const hasRowNumbers = header?.cells[0] === '' && (countsFrom(0) || countsFrom(1));
  const margin = body.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
  const skipped = hasRowNumbers ? 1 : margin;
  return { header, body: skipped ? body.map((row) => ({ ...row, cells: row.cells.slice(skipped) })) : body };
}

/** Whether `1,5` on each line is one number and not two. */
function isOneColumn(header: Row | undefined, body: Row[], hints: CsvHints): boolean {
  const halves = ({ cells }: Row) => /^[-+−]?\d+(,\d+)?(e[-+]?\d+)?$/i.test(cells.join());
  const pair = body.find(({ cells }) => cells.length === 2);
  if (!pair || hints.commasSeparate || !body.every(halves)) return false;
  if (hints.valueCount !== undefined) return hints.valueCount === body.length && header?.cells.length !== 2;
  if (header?.cells.length === 2) return false;
  if (body.some(({ cells }) => /^0\d/.test(cells[1] ?? ''))) return true;
  throw new Refusal(
    `"${pair.cells.join()}" in row ${pair.number} is ambiguous: two columns, or one number with a decimal comma. Give the buffer a shape.`,
  );
}

function decimalMarkOf(body: Row[], delimiter: string): DecimalMark {
  let doubtful: string | undefined;
  for (const { cells } of body) {
    for (const cell of cells.filter((text) => /[.,]/.test(text))) {
      const [withPoint, withComma] = [parseCell(cell, '.'), parseCell(cell, ',')];
      if ((withPoint === undefined) !== (withComma === undefined)) return withPoint === undefined ? ',' : '.';
      if (withPoint !== undefined) doubtful ??= cell;
    }
  }
  const usual = delimiter === ';' ? ',' : '.';
  if (!doubtful || doubtful.includes(usual)) return usual;
  throw new Refusal(
    `"${doubtful}" is ambiguous: its mark may be a decimal mark or a thousands separator. Save it with commas between cells, decimal points and no thousands separators.`,
  );
}

const shapeOf = (rows: number, columns: number) => (rows > 1 && columns > 1 ? [rows, columns] : [rows * columns]);

/** Reads a table in any of the forms that people save. Lines end in `\n`. */
export function parseCells(text: string, hints: CsvHints): CsvTable {
  let delimiter = delimiterOf(text);
  const { header, body: rows } = splitHeader(splitRows(text, delimiter));
  let body = rows;
  if (delimiter === ',' && isOneColumn(header, body, hints)) {
    body = body.map((row) => ({ ...row, cells: [row.cells.join()] }));
    delimiter = ';';
  }
  const mark = decimalMarkOf(body, delimiter);
  const columns = body[0]?.cells.length ?? 0;
  const values: Value[] = [];
  for (const { number, cells } of body) {
    cells.forEach((cell, column) => {
      const value = parseCell(cell, mark);
      if (value !== undefined) return void values.push(value);
      const problem = cell
        ? `"${cell.slice(0, 40)}", which is not a number with a decimal ${mark === '.' ? 'point' : 'comma'}`
        : 'empty';
      throw new Refusal(
        `row ${number}, column ${column + 1} is ${problem}. Put a number or nan there, or remove the row or column.`,
      );
    });
    if (cells.length !== columns) {
      throw new Refusal(
        `row ${number} has ${plural(cells.length, 'value')}, but row ${body[0]?.number} has ${columns}. Give every row the same number.`,
      );
    }
  }
  const shape = shapeOf(body.length, columns);
  const headings = header?.cells.slice(-columns) ?? [];
  const doubtfulHeading =
    columns === 1 ? headings.find((heading) => /^(?!#)(.*[^\p{L}\d_])?\d/u.test(heading)) : undefined;
  return { shape, values, rowNumbers: body.map((row) => row.number), headings, doubtfulHeading };
}

/** The opening rows are read with full care. If they come out as they stand, so does the rest. */
function parsePlain(text: string, hints: CsvHints): CsvTable | undefined {
  const plain = declaredDelimiter(text) ? undefined : readPlainRows(text);
  if (!plain || plain.opening === text) return undefined;
  const { firstRow, columns, values, opening } = plain;
  // Whether `1,5` is one number depends on every row.
  if (columns === 2 && !hints.commasSeparate && !text.includes('.', opening.length)) return undefined;
  let start: CsvTable;
  try {
    start = parseCells(opening, { commasSeparate: true });
  } catch (error) {
    return void failureOf(error);
  }
  if (start.rowNumbers[0] !== firstRow || start.values.length !== start.rowNumbers.length * columns) return undefined;
  const rowNumbers = Array.from({ length: values.length / columns }, (_, row) => firstRow + row);
  return { ...start, shape: shapeOf(rowNumbers.length, columns), values, rowNumbers };
}

export function parseCsv(raw: string, hints: CsvHints = {}): CsvTable {
  const text = raw.replace(/\r\n?/g, '\n');
  return parsePlain(text, hints) ?? parseCells(text, hints);
}

/** The table's values as the device holds them. Headings that name every lane may come in any order. */
export function csvBytes({ values, rowNumbers, headings }: CsvTable, type: ClType): Uint8Array {
  const declared = lanesOf(type);
  const named = [...new Set(headings)].flatMap((heading) => declared.filter((lane) => lane.name === heading));
  const lanes = named.length === declared.length ? named : declared;
  const bytes = new Uint8Array((values.length / lanes.length) * type.sizeBytes);
  const [view, columns] = [viewOf(bytes), values.length / rowNumbers.length];
  lanes.forEach(({ scalar, offsetBytes }, lane) => {
    const fit = fitterOf(scalar);
    for (let index = lane, at = offsetBytes; index < values.length; index += lanes.length, at += type.sizeBytes) {
      try {
        codecs[scalar].write(view, at, fit(values[index] ?? 0));
      } catch (error) {
        throw located(`row ${rowNumbers[Math.floor(index / columns)]}, column ${(index % columns) + 1}`, error);
      }
    }
  });
  return bytes;
}

/** Vectors and structs get a row for each element, under their lanes' names. */
export function csvHeader(type: ClType): string {
  const names = lanesOf(type).map((lane) => lane.name);
  // A lane called `nan` would be read back as a value.
  const headings = names.map((name) => (isLabel(name) ? name : `.${name}`));
  return names.length > 1 ? `${Papa.unparse([headings], { escapeFormulae: true })}\n` : '';
}

export function csvText(bytes: Uint8Array, firstElement: number, { type, shape }: DataTarget): string {
  const laneCount = lanesOf(type).length;
  const columns = laneCount > 1 || shape.length === 1 ? laneCount : (shape.at(-1) ?? 1);
  const cell = (value: unknown, index: number) =>
    `${Object.is(value, -0) ? '-0' : String(value)}${(firstElement * laneCount + index + 1) % columns ? ',' : '\n'}`;
  return decodeLanes(bytes, type, Infinity).map(cell).join('');
}
