import { CircleX, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { Failure } from '../../core/outcome';
import { isLineUnknown } from '../../core/run/remarks';
import { FindLine, NoResult, showPanel } from '../api';
import { Button, Empty } from '../ui';

interface UnmeasuredProps {
  icon: LucideIcon;
  titles: { notYet: string; failed: string };
  /** What is going on, while it is being measured. */
  working?: string;
  failure?: Failure;
  /** What the measurement is for. */
  children: string;
}

/** What stands in for a measurement: before it, during it, or after it failed. */
export function Unmeasured({ icon, titles, working, failure, children }: UnmeasuredProps) {
  if (working) return <Empty icon={LoaderCircle} title={working} />;
  if (!failure || failure.status === 'cancelled')
    return (
      <NoResult icon={icon} title={titles.notYet}>
        {children}
      </NoResult>
    );
  const action = failure.status === 'build-failed' && (
    <Button onClick={() => showPanel('problems', { focus: true })}>Show problems</Button>
  );
  return (
    <NoResult icon={CircleX} title={titles.failed} action={isLineUnknown(failure) ? <FindLine /> : action}>
      {failure.message}
    </NoResult>
  );
}
