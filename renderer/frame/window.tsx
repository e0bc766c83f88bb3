import { type ReactNode, Suspense, useDeferredValue } from 'react';
import { useSession } from '../session/store';
import { useDialog } from '../ui/dialog';
import { Toasts } from '../ui/toasts';
import { Dock } from './dock';
import { useCover } from './layout';
import { allStatusItems } from './registry';
import { Toolbar } from './toolbar';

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
  const dialog = useDialog((state) => state.dialog);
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
      {dialog}
    </div>
  );
}
