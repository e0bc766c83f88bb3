import { announceChange, documentOf, dropDocument, isUntitled, useDocuments } from './documents';
import { ownPadOf } from './pads';

/** The file, and its pad when that has no tab to speak for it. An untitled pad is nothing without its source. */
export function withHiddenPad(path: string): string[] {
  const pad = ownPadOf(path)?.path;
  return pad && (isUntitled(pad) || !useDocuments.getState().tabs.includes(pad)) ? [path, pad] : [path];
}

/** Takes documents out of the window, unsaved text and all. */
export function discard(paths: string[], successor?: string): void {
  const { tabs, active } = useDocuments.getState();
  const remaining = [
    ...new Set(tabs.flatMap((tab) => (tab === paths[0] && successor ? [successor] : paths.includes(tab) ? [] : [tab]))),
  ];
  const neighbour = remaining[Math.min(tabs.indexOf(active ?? ''), remaining.length - 1)];
  useDocuments.setState({
    tabs: remaining,
    active: active && paths.includes(active) ? (successor ?? neighbour) : active,
  });
  for (const path of paths) {
    const wasDirty = documentOf(path)?.dirty;
    dropDocument(path);
    if (wasDirty) announceChange(path, 'disk');
  }
}
