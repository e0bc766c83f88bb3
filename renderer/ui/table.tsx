import type { ReactNode } from 'react';
import { classes } from './classes';

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ReactNode;
  align?: 'right';
  width?: number | string;
  mono?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** The first column takes the room that the others leave, and is cut short there. */
  truncatesFirst?: boolean;
  onSelect?: (row: Row, index: number) => void;
  isSelected?: (row: Row, index: number) => boolean;
}

/** For up to a few hundred rows. Longer lists take a VirtualList. */
export function Table<Row>({ label, columns, rows, truncatesFirst, onSelect, isSelected }: TableProps<Row>) {
  return (
    <table className={classes('table', truncatesFirst && 'truncates-first')} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title, align, width }, column) => (
            <th key={column} scope="col" className={align && 'is-right'} style={{ width }}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr
            key={index}
            aria-current={isSelected?.(row, index)}
            tabIndex={onSelect && 0}
            onClick={() => onSelect?.(row, index)}
            onKeyDown={(event) =>
              event.key === 'Enter' && event.target === event.currentTarget && onSelect?.(row, index)
            }
          >
            {columns.map(({ cell, align, mono }, column) => (
              <td key={column} className={classes(align && 'is-right', mono && 'mono')}>
                {cell(row, index)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
