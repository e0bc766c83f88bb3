import { useLayoutEffect, useRef } from 'react';

// Browsers cut an element's size at some millions of pixels, so the bar stands for the rows in proportion.
const maxScreens = 1000;

interface ScrollbarProps {
  axis: 'x' | 'y';
  total: number;
  visible: number;
  first: number;
  onScroll: (first: number) => void;
}

const roomOf = (bar: HTMLElement, axis: 'x' | 'y') =>
  axis === 'x' ? bar.scrollWidth - bar.clientWidth : bar.scrollHeight - bar.clientHeight;

/** A native scroll bar for any number of rows or columns. */
export function Scrollbar({ axis, total, visible, first, onScroll }: ScrollbarProps) {
  const element = useRef<HTMLDivElement>(null);
  const known = useRef({ offset: 0, first: 0 });
  const [offsetKey, last] = [axis === 'x' ? 'scrollLeft' : 'scrollTop', Math.max(total - visible, 0)] as const;

  useLayoutEffect(() => {
    const bar = element.current;
    if (!bar || known.current.first === first) return;
    bar[offsetKey] = (first / (last || 1)) * roomOf(bar, axis);
    known.current = { offset: bar[offsetKey], first };
  }, [axis, offsetKey, first, last]);

  const size = `${Math.min(total / visible, maxScreens) * 100}%`;
  return (
    <div
      ref={element}
      className={`data-scrollbar is-${axis}`}
      aria-hidden
      tabIndex={-1}
      onScroll={({ currentTarget: bar }) => {
        const [offset, room] = [bar[offsetKey], roomOf(bar, axis)];
        if (offset === known.current.offset) return;
        known.current = { offset, first: offset >= room - 1 ? last : Math.round((offset / room) * last) };
        onScroll(known.current.first);
      }}
    >
      <div style={axis === 'x' ? { width: size, height: 1 } : { height: size }} />
    </div>
  );
}
