import Papa from 'papaparse';
import type { Value } from '../../expr/value';
import { plural } from '../../format';
import { failureOf, Refusal } from '../../outcome';
import { type ClType, lanesOf } from '../../types/cl-type';
import { located } from '../context';
import { decodeLanes } from '../encode';
import { codecs, isFloat, viewOf } from '../scalar';
import type { DataTarget } from '../source';
import { type CsvHints, isComment, isComplex, isLabel, type Layout, layoutOf, type Row } from './csv-layout';
import { type DecimalMark, parseCell } from './csv-number';
import { readPlainRows } from './csv-plain';
import { matchLanes } from './lane-names';
import { storedFitter } from './stored';

export interface CsvTable {
  shape: number[];
  values: Value[];
  /** The row of the file that each row of values came from, counted from 1. */
  rowNumbers: number[];
  headings: string[];
  /** The heading of a lone column, if it has a number in it as `about 1.5` does. */
  doubtfulHeading?: string;
  doubtfulRow?: Layout['doubtfulRow'];
  skippedColumns: number;
}

function splitRows(text: string, delimiter: string): Row[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  if (errors[0])
    throw new Refusal(`row ${(errors[0].row ?? 0) + 1} has a quote that is not closed. Close or remove it.`);
  const lines = text.includes('""') ? text.split('\n') : [];
  return data.flatMap((raw, index) => {
    const cells = raw.map((cell) => cell.trim()).filter((cell) => cell || delimiter !== ' ');
    const width = cells.length;
    while (cells.at(-1) === '') cells.pop();
    // A line of `""` has one empty cell, and a blank line has none.
    return cells.length > 0 || width > 1 || lines[index] === '""' ? [{ number: index + 1, cells, width }] : [];
  });
}

const declaredDelimiter = (text: string) => /^sep=([^"\n\uFEFF])\n/i.exec(text)?.[1];

/** Titles may hold any character, so the last row decides. */
function delimiterOf(text: string): string {
  const declared = declaredDelimiter(text);
  if (declared) return declared;
  const unquoted = (line = '') => line.replace(/"[^"]*"/g, '0').trim();
  const last = unquoted(text.split('\n').findLast((line) => /[^\s,;]/.test(line) && !isComment(line)));
  return ['\t', ';', ',', ' '].find((candidate) => last.includes(candidate)) ?? ',';
}

/** Refuses lines such as `1,234`, which may be one number with a thousands separator, or with a decimal comma. */
function checkThousands({ headings, body }: Layout, { type, valueCount }: CsvHints): void {
  const split = body.find(({ cells }) => cells.length > 1);
  const isGrouped = ({ cells }: Row) => /^[-−]?(\d{1,3}|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(cells.join());
  if (!split || headings.length > 1 || !body.every(isGrouped)) return;
  const columns = body.every(({ cells }) => cells.length === split.cells.length) ? split.cells.length : undefined;
  if (columns) {
    const isSettled = valueCount === undefined ? type && lanesOf(type).length === columns : valueCount !== body.length;
    // Small matrices of three-digit numbers are far more common than millions with no heading.
    if (isSettled || (columns > 2 && headings.length === 0 && valueCount === undefined)) return;
  }
  throw new Refusal(
    `"${split.cells.join()}" in row ${split.number} is ambiguous: its comma may separate thousands, decimals or columns. Save it with decimal points and no thousands separators, or give the buffer a shape if they are columns.`,
  );
}

/** Whether `1,5` on each line is one number and not two. */
function isOneColumn({ headings, body }: Layout, { type, valueCount }: CsvHints): boolean {
  const halves = ({ cells }: Row) => /^[-+−]?\d+(,\d+)?(e[-+]?\d+)?$/i.test(cells.join());
  const pair = body.find(({ cells }) => cells.length === 2);
  if (!pair || commasSeparate(type) || headings.length === 2 || !body.every(halves)) return false;
  if (valueCount !== undefined) return valueCount === body.length;
  if (body.some(({ cells }) => /^0\d/.test(cells[1] ?? ''))) return true;
  throw new Refusal(
    `"${pair.cells.join()}" in row ${pair.number} is ambiguous: two columns, or one number with a decimal comma. Give the buffer a shape.`,
  );
}

/** A type of integers, or of pairs, rules a decimal comma out. */
function commasSeparate(type: ClType | undefined): boolean {
  const lanes = type && lanesOf(type);
  return !!lanes && (lanes.length === 2 || !lanes.some(({ scalar }) => isFloat(scalar)));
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

function whyNoNumber(cell: string, mark: DecimalMark): string {
  if (!cell) return "is empty. Put a number or nan there (na_rep='nan' in pandas), or remove the row or column.";
  const quoted = `"${cell.slice(0, 40)}"`;
  if (isComplex(cell))
    return `is ${quoted}, a complex number. Save the array with numpy.save, or each part in a column.`;
  return `is ${quoted}, which is not a number with a decimal ${mark === '.' ? 'point' : 'comma'}. Put a number or nan there, or remove the row or column.`;
}

const shapeOf = (rows: number, columns: number) => (rows > 1 && columns > 1 ? [rows, columns] : [rows * columns]);

/** Reads a table in any of the forms that people save. Lines end in `\n`. */
export function parseCells(text: string, hints: CsvHints): CsvTable {
  let delimiter = delimiterOf(text);
  const rows = splitRows(text, delimiter);
  const layout = layoutOf(rows, delimiter, hints);
  let { body } = layout;
  if (delimiter === ',') checkThousands(layout, hints);
  if (delimiter === ',' && isOneColumn(layout, hints)) {
    body = body.map((row) => ({ ...row, cells: [row.cells.join()] }));
    delimiter = ';';
  }
  const mark = decimalMarkOf(body, delimiter);
  const columns = body[0]?.cells.length ?? 0;
  const headings = layout.headings.length >= columns ? layout.headings.slice(-columns) : [];
  // Names that match in part are the cause of whatever else would not fit.
  if (hints.type) matchLanes(headings, hints.type, 'columns');
  const values: Value[] = [];
  for (const { number, cells } of body) {
    cells.forEach((cell, column) => {
      const value = parseCell(cell, mark);
      if (value !== undefined) return void values.push(value);
      throw new Refusal(`row ${number}, column ${layout.skippedColumns + column + 1} ${whyNoNumber(cell, mark)}`);
    });
    if (cells.length !== columns) {
      throw new Refusal(
        `row ${number} has ${plural(cells.length, 'value')}, but row ${body[0]?.number} has ${columns}. Give every row the same number.`,
      );
    }
  }
  const shape = shapeOf(body.length, columns);
  const doubtfulHeading =
    columns === 1 ? headings.find((heading) => /^(?!#)(.*[^\p{L}\d_])?\d/u.test(heading)) : undefined;
  return {
    shape,
    values,
    rowNumbers: body.map((row) => row.number),
    headings,
    doubtfulHeading,
    doubtfulRow: layout.doubtfulRow,
    skippedColumns: layout.skippedColumns,
  };
}

/** The opening rows are read with full care. If they come out as they stand, so does the rest. */
function parsePlain(text: string, hints: CsvHints): CsvTable | undefined {
  const plain = declaredDelimiter(text) ? undefined : readPlainRows(text);
  if (!plain || plain.opening === text) return undefined;
  const { firstRow, columns, values, opening } = plain;
  // Whether `1,5` is one number depends on every row.
  if (columns === 2 && !commasSeparate(hints.type) && !text.includes('.', opening.length)) return undefined;
  if ((hints.valueCount ?? values.length) !== values.length) return undefined;
  let start: CsvTable;
  try {
    start = parseCells(opening, { type: hints.type });
  } catch (error) {
    return void failureOf(error);
  }
  if (start.rowNumbers[0] !== firstRow || start.values.length !== start.rowNumbers.length * columns) return undefined;
  const rowNumbers = Array.from({ length: values.length / columns }, (_, row) => firstRow + row);
  const doubtfulRow = hints.valueCount === undefined ? start.doubtfulRow : undefined;
  return { ...start, doubtfulRow, shape: shapeOf(rowNumbers.length, columns), values, rowNumbers };
}

export function parseCsv(raw: string, hints: CsvHints = {}): CsvTable {
  const text = raw.replace(/\r\n?/g, '\n');
  return parsePlain(text, hints) ?? parseCells(text, hints);
}

/** The table's values as the device holds them. Headings that name the lanes may come in any order. */
export function csvBytes({ values, rowNumbers, headings, skippedColumns }: CsvTable, type: ClType): Uint8Array {
  const lanes = lanesOf(type);
  const columnOf = matchLanes(headings, type, 'columns');
  const bytes = new Uint8Array((values.length / lanes.length) * type.sizeBytes);
  const [view, columns] = [viewOf(bytes), values.length / rowNumbers.length];
  lanes.forEach(({ scalar, offsetBytes }, lane) => {
    const fit = storedFitter(scalar);
    for (
      let index = columnOf?.[lane] ?? lane, at = offsetBytes;
      index < values.length;
      index += lanes.length, at += type.sizeBytes
    ) {
      try {
        codecs[scalar].write(view, at, fit(values[index] ?? 0));
      } catch (error) {
        throw located(
          `row ${rowNumbers[Math.floor(index / columns)]}, column ${skippedColumns + (index % columns) + 1}`,
          error,
        );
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
  const text = decodeLanes(bytes, type, Infinity).map(cell).join('');
  return firstElement === 0 && laneCount === 1 ? unambiguous(text, type) : text;
}

const sampleLength = 4096;

/** Respells one number of the first row, where a table of whole numbers would not read back as it was written. */
function unambiguous(text: string, type: ClType): string {
  const end = text.indexOf('\n', sampleLength);
  const sample = end < 0 ? text : text.slice(0, end);
  try {
    if (parseCells(sample, { type }).rowNumbers[0] === 1) return text;
  } catch (error) {
    failureOf(error);
  }
  const holdsFloats = lanesOf(type).some(({ scalar }) => isFloat(scalar));
  return holdsFloats ? text.replace(/^-?\d+(?=[,\n])/, '$&.0') : text.replace(/^([^\n]*,)?(\d+\n)/, '$1+$2');
}
