import { FileCode, LoaderCircle, type LucideIcon, PlugZap } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { runCommand } from '../frame/commands';
import { Button, Empty } from '../ui';
import { refreshDevices } from './live';
import { useSession } from './store';

export function NoFile() {
  return (
    <Empty
      icon={FileCode}
      title="No file is open"
      action={<Button onClick={() => runCommand('file.open')}>Open…</Button>}
    >
      Open a kernel, or start a new one.
    </Empty>
  );
}

/** An empty state that first names any more basic reason: no file, no driver, or no answer yet. */
export function NoResult(props: { icon: LucideIcon; title: string; children: ReactNode; action?: ReactNode }) {
  const { file, devices, hasReport } = useSession(
    useShallow(({ file, devices, report }) => ({ file, devices, hasReport: report !== undefined })),
  );
  const isWaiting = useSession(({ busy, pending }) => !hasReport && (busy !== undefined || pending));
  if (file === undefined) return <NoFile />;
  if (devices?.devices.length === 0) {
    return (
      <Empty
        icon={PlugZap}
        title="No OpenCL device"
        action={<Button onClick={() => void refreshDevices()}>Look again</Button>}
      >
        {devices.problems.map(({ message }) => message).join(' ')} You can still edit and save.
      </Empty>
    );
  }
  if (!devices || isWaiting) return <Empty icon={LoaderCircle} title={devices ? 'Building…' : 'Finding devices…'} />;
  return <Empty {...props} />;
}
