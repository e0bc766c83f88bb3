import { type RefObject, useLayoutEffect, useState } from 'react';
import type { Size } from '../../core/data/view/picture';

/** Missing while the element has no room. */
export function useSize(element: RefObject<HTMLElement | null>): Size | undefined {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return undefined;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = measured;
      setSize((old) =>
        old?.width === width && old.height === height ? old : width && height ? { width, height } : undefined,
      );
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
