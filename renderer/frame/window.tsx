import { type ReactNode, Suspense, useDeferredValue } from 'react';
import { create } from 'zustand';
import { useSession } from '../session/store';
import { Toasts } from '../ui/toasts';
import { Dock } from './dock';
import { useCover } from './layout';
import { Palette } from './palette';
import { allStatusItems } from './registry';
import { Toolbar } from './toolbar';

export const usePalette = create(() => ({ isOpen: false }));

const statusItems = (side: 'left' | 'right') =>
  allStatusItems()
    .filter((item) => item.side === side)
    .map((item) => <item.component key={item.id} />);

function StatusBar({ children }: { children: ReactNode }) {
  const isWorking = useSession(({ busy, pending, devices }) => Boolean(busy) || pending || !devices);
  return (
    <footer className="status-bar" aria-label="Status" data-state={isWorking ? 'busy' : 'idle'}>
      {children}
    </footer>
  );
}

export function Window() {
  const cover = useCover((state) => state.cover);
  const deferredCover = useDeferredValue(cover);
  // Neither lazy nor deferred: what is typed before the palette has the focus would go into the kernel.
  const isPaletteOpen = usePalette(({ isOpen }) => isOpen);
  return (
    <div className="window">
      <Toolbar />
      <main>
        <div className="dock" inert={Boolean(cover)}>
          <Dock />
        </div>
        <Suspense>{cover && deferredCover}</Suspense>
      </main>
      <StatusBar>
        {statusItems('left')}
        <span className="grow" />
        {statusItems('right')}
      </StatusBar>
      <Toasts />
      {isPaletteOpen && <Palette onClose={() => usePalette.setState({ isOpen: false })} />}
    </div>
  );
}
