import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import { classes } from './classes';
import './row-grid.css';

export interface GridColumn<Row> {
  title: string;
  /** A CSS grid track. */
  width: string;
  align?: 'right';
  cell: (row: Row) => ReactNode;
  sorted?: 'ascending' | 'descending';
  onSort?: () => void;
}

interface RowGridProps<Row> {
  label: string;
  columns: readonly GridColumn<Row>[];
  rows: readonly Row[];
  selected?: Row;
  onSelect: (row: Row) => void;
  /** On Enter or a double click. */
  onActivate?: (row: Row) => void;
}

const rowHeight = 24;
const moves: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** A table of any length with one selected row, which the arrow keys move. */
export function RowGrid<Row>({ label, columns, rows, selected, onSelect, onActivate }: RowGridProps<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    scrollPaddingEnd: rowHeight,
  });
  const place = selected === undefined ? -1 : rows.indexOf(selected);
  const items = list.getVirtualItems();
  const tracks = { gridTemplateColumns: columns.map(({ width }) => width).join(' ') };
  useEffect(() => {
    if (place >= 0) list.scrollToIndex(place);
  }, [list, place]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    if (event.key === 'Enter' && selected !== undefined) onActivate?.(selected);
    const next = Math.max(0, Math.min(rows.length - 1, place + (moves[event.key] ?? NaN)));
    const row = rows[next];
    if (row === undefined) return;
    event.preventDefault();
    onSelect(row);
    list.scrollToIndex(next);
  }

  return (
    <div
      ref={scroller}
      className="scroll row-grid"
      role="grid"
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={items.some(({ index }) => index === place) ? `${id}-${place}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className="row-grid-head" role="row" aria-rowindex={1} style={tracks}>
        {columns.map(({ title, align, sorted, onSort }, column) => (
          <span key={column} role="columnheader" aria-sort={sorted} className={align && 'is-right'} title={title}>
            {onSort ? (
              <button type="button" onClick={onSort}>
                {sorted && (sorted === 'ascending' ? <ChevronUp /> : <ChevronDown />)}
                {title}
              </button>
            ) : (
              title
            )}
          </span>
        ))}
      </div>
      <div role="rowgroup" style={{ paddingTop: items[0]?.start, height: list.getTotalSize() }}>
        {items.map(({ index }) => {
          const row = rows[index] as Row;
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === place}
              style={tracks}
              onClick={() => onSelect(row)}
              onDoubleClick={() => onActivate?.(row)}
            >
              {columns.map(({ cell, align }, column) => (
                <span key={column} role="gridcell" className={classes('truncate', align && 'is-right')}>
                  {cell(row)}
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
