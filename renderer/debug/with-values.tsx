import { Bug, CircleX, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { failureTitles } from '../../core/session/status';
import { NoResult, useSession } from '../api';
import { Button, Empty, Stale } from '../ui';
import { startDebugging } from './actions';
import { type Shown, useDebug, useIsFresh } from './store';

interface WithValuesProps {
  icon: LucideIcon;
  /** What the panel shows while debugging. */
  purpose: string;
  children: (shown: Shown) => ReactNode;
}

export const DebugButton = ({ title = 'Debug' }) => (
  <Button icon={Bug} onClick={startDebugging}>
    {title}
  </Button>
);

/** A panel's contents once there are values, and until then the reason why there are none. */
export function WithValues({ icon, purpose, children }: WithValuesProps) {
  const shown = useDebug((state) => state.shown);
  const failure = useDebug((state) => state.failure);
  const isOn = useDebug((state) => state.isOn);
  const isBusy = useSession(({ busy }) => !shown && busy !== undefined);
  const isFresh = useIsFresh();
  if (shown) return <Stale stale={!isFresh}>{children(shown)}</Stale>;
  if (isOn && isBusy) return <Empty icon={LoaderCircle} title="Recording…" />;
  return (
    <NoResult
      icon={failure ? CircleX : icon}
      title={failure ? failureTitles[failure.status] : 'Not debugging'}
      action={<DebugButton />}
    >
      {failure?.message ?? purpose}
    </NoResult>
  );
}
