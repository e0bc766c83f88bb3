import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useRef } from 'react';
import { classes } from './classes';

interface VirtualListProps {
  label: string;
  count: number;
  row: (index: number) => ReactNode;
  rowHeight?: number;
  /** Rows take the panel's width and their own height; `rowHeight` is then an estimate. */
  wraps?: boolean;
  className?: string;
}

/** Fills its panel, and renders only the rows in view. */
export function VirtualList({ label, count, row, rowHeight = 22, wraps, className }: VirtualListProps) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });

  return (
    <div ref={scroller} className={classes('scroll', className)} role="group" aria-label={label} tabIndex={0}>
      <div role="list" style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={wraps ? list.measureElement : undefined}
            data-index={index}
            role="listitem"
            aria-posinset={index + 1}
            aria-setsize={count}
            className="virtual-row"
            style={{ transform: `translateY(${start}px)`, ...(wraps ? { width: '100%' } : { height: rowHeight }) }}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
