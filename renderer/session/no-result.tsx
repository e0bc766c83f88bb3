import { CircleX, LoaderCircle, type LucideIcon, PlugZap, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { DeviceList } from '../../core/device/device';
import { isLineUnknown } from '../../core/run/remarks';
import { isCurrent, isDoing } from '../../core/session/state';
import { failureSummary } from '../../core/session/status';
import { running } from '../../core/session/task';
import { NoFile } from '../editor/no-file';
import { runCommand } from '../frame/commands';
import { showPanel } from '../frame/layout';
import { Button, Empty } from '../ui';
import { refreshDevices } from './choices';
import { useSettledSession } from './settled';
import { useSession } from './store';

export function NoDevice({ problems }: Pick<DeviceList, 'problems'>) {
  return (
    <Empty
      icon={PlugZap}
      title="No OpenCL device"
      action={<Button onClick={() => void refreshDevices()}>Look again</Button>}
    >
      {problems.map(({ message }) => message).join(' ')} You can still edit and save.
    </Empty>
  );
}

interface NoResultProps {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  action?: ReactNode;
}

/** An empty state that first names any more basic reason: no file, no driver, or no answer yet. */
export function NoResult(props: NoResultProps) {
  const { file, devices, hasReport } = useSession(
    useShallow(({ file, devices, report }) => ({ file, devices, hasReport: report !== undefined })),
  );
  const isWaiting = useSession(({ busy, pending }) => !hasReport && (busy !== undefined || pending));
  if (file === undefined) return <NoFile />;
  if (devices?.devices.length === 0) return <NoDevice problems={devices.problems} />;
  if (!devices || isWaiting) return <Empty icon={LoaderCircle} title={devices ? 'Building…' : 'Finding devices…'} />;
  return <Empty {...props} />;
}

export const ShowProblems = () => <Button onClick={() => showPanel('problems')}>Show problems</Button>;

export const FindLine = () => (
  <Button icon={ShieldCheck} onClick={() => runCommand('run.findLine')}>
    Find the line with Check
  </Button>
);

/** For a panel that a run fills. It offers Run only while no run is under way, and nothing stands in the way of one. */
export function NoRun(props: Omit<NoResultProps, 'action'>) {
  const isRunning = useSettledSession((session) => isDoing(session, running));
  const report = useSession((session) => (isCurrent(session, session.report) ? session.report : undefined));
  const failure = report && failureSummary(report);
  if (isRunning) {
    return (
      <NoResult
        icon={LoaderCircle}
        title="Running…"
        action={<Button onClick={() => runCommand('run.stop')}>Stop</Button>}
      >
        {props.children}
      </NoResult>
    );
  }
  if (failure) {
    return (
      <NoResult
        icon={CircleX}
        title={failure.title}
        action={
          <>
            {isLineUnknown(report) && <FindLine />}
            <ShowProblems />
          </>
        }
      >
        {failure.line}
      </NoResult>
    );
  }
  return <NoResult {...props} action={<Button onClick={() => runCommand('run.run')}>Run</Button>} />;
}
