import { useEffect, useState } from 'react';
import { reuseEqual } from '../../core/reuse';

export const noticeableMs = 200;

/**
 * True once a state has lasted long enough to be worth showing. A quick rerun then changes nothing on screen but its
 * result. A CSS delay would not do: it makes a layer, and repaints the whole panel twice.
 */
export function useLasting(isOn: boolean): boolean {
  const [hasLasted, setHasLasted] = useState(isOn);
  if (hasLasted && !isOn) setHasLasted(false);
  useEffect(() => {
    if (!isOn) return undefined;
    const timer = setTimeout(() => setHasLasted(true), noticeableMs);
    return () => clearTimeout(timer);
  }, [isOn]);
  return isOn && hasLasted;
}

/** The same object for as long as the plain data in it stays equal. */
export function useStable<T>(value: T): T {
  const [kept, keep] = useState(value);
  const reused = reuseEqual(kept, value);
  if (reused !== kept) keep(reused);
  return reused;
}
