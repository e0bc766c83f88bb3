import { isAbsolute, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import type { Position } from '../../core/outcome';

export const colour = picocolors.createColors(
  !process.env.NO_COLOR &&
    (!!process.env.FORCE_COLOR || (process.stdout.isTTY === true && process.env.TERM !== 'dumb')),
);

/** Text from a file, a kernel or a driver, unable to steer the terminal. */
export const plain = (text: string) => text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export function shortPath(path: string): string {
  const near = relative(process.cwd(), path);
  return plain(near.startsWith('..') || isAbsolute(near) ? path : near);
}

export const place = ({ file, line, column }: Partial<Position>) =>
  file ? `${[shortPath(file), line, column].filter(Boolean).join(':')}: ` : '';

const widthOf = (cell = '') => stripVTControlCharacters(cell).length;

/** A heading that starts with `>` aligns its column to the right. Columns with nothing in them are left out. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const columns = [...headings.keys()].filter((column) => rows.some((row) => row[column]));
  const all = [headings.map((heading) => colour.dim(heading.replace(/^>/, ''))), ...rows];
  const widths = headings.map((_, column) => all.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const cell = (row: string[], column: number) => {
    const padding = ' '.repeat((widths[column] ?? 0) - widthOf(row[column]));
    return headings[column]?.startsWith('>') ? padding + (row[column] ?? '') : (row[column] ?? '') + padding;
  };
  return all
    .map((row) =>
      columns
        .map((column) => cell(row, column))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');
