import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, type Ref, useRef } from 'react';
import { IconButton } from './controls';
import './navigable.css';

/** Distances and points are in pixels of the surface. */
export interface Navigation {
  /** With no point, around the middle. */
  zoom: (factor: number, point?: { x: number; y: number }) => void;
  pan: (right: number, down: number) => void;
  fit: () => void;
}

const zoomStep = 2;
const panStepPx = 60;
const clickSlackPx = 4;

const keyActions: Record<string, (navigation: Navigation) => void> = {
  '+': ({ zoom }) => zoom(zoomStep),
  '=': ({ zoom }) => zoom(zoomStep),
  '-': ({ zoom }) => zoom(1 / zoomStep),
  '0': ({ fit }) => fit(),
  ArrowLeft: ({ pan }) => pan(-panStepPx, 0),
  ArrowRight: ({ pan }) => pan(panStepPx, 0),
  ArrowUp: ({ pan }) => pan(0, -panStepPx),
  ArrowDown: ({ pan }) => pan(0, panStepPx),
};

interface NavigableProps {
  label: string;
  navigation: Navigation;
  ref: Ref<HTMLDivElement>;
  /** The contents scroll up and down themselves, so the wheel zooms only with Ctrl. */
  scrolls?: boolean;
  onHover?: (point?: { x: number; y: number }) => void;
  /** A click that did not drag. */
  onPick?: (point: { x: number; y: number }) => void;
  children: ReactNode;
}

function pointOf({ clientX, clientY, currentTarget }: MouseEvent) {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** A surface that the wheel zooms and a drag pans, as do +, -, 0 and the arrow keys. */
export function Navigable({ label, navigation, ref, scrolls, onHover, onPick, children }: NavigableProps) {
  const held = useRef<{ x: number; y: number }>(undefined);
  const pressed = useRef<{ x: number; y: number }>(undefined);
  const onKeyDown = (event: KeyboardEvent) => {
    const action = keyActions[event.key];
    if (!action || event.ctrlKey || event.metaKey || (scrolls && /Up|Down/.test(event.key))) return;
    event.preventDefault();
    action(navigation);
  };
  return (
    <div
      ref={ref}
      className="navigable fill"
      role="group"
      aria-label={label}
      aria-keyshortcuts="+ - 0"
      tabIndex={0}
      onKeyDown={onKeyDown}
      onDoubleClick={navigation.fit}
      onWheel={(event) => {
        if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) navigation.pan(event.deltaX, 0);
        else if (!scrolls || event.ctrlKey) navigation.zoom(zoomStep ** (-event.deltaY / 240), pointOf(event));
      }}
      onPointerDown={(event) => (pressed.current = held.current = event.button === 0 ? pointOf(event) : undefined)}
      onPointerUp={(event) => {
        const [point, from] = [pointOf(event), pressed.current];
        pressed.current = held.current = undefined;
        if (from && Math.hypot(point.x - from.x, point.y - from.y) < clickSlackPx) onPick?.(point);
      }}
      onPointerLeave={() => onHover?.()}
      onPointerMove={(event) => {
        const [point, from] = [pointOf(event), held.current];
        onHover?.(point);
        if (!from || event.buttons !== 1) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        held.current = point;
        navigation.pan(from.x - point.x, from.y - point.y);
      }}
    >
      {children}
    </div>
  );
}

export function ZoomButtons({ navigation }: { navigation: Navigation }) {
  return (
    <span className="zoom-buttons">
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => navigation.zoom(1 / zoomStep)} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => navigation.zoom(zoomStep)} />
      <IconButton icon={Maximize} label="Show all" onClick={navigation.fit} />
    </span>
  );
}
