import { FileCode } from 'lucide-react';
import { runCommand } from '../frame/commands';
import { Button, Empty } from '../ui';

export function NoFile() {
  return (
    <Empty
      icon={FileCode}
      title="No file is open"
      action={
        <>
          <Button onClick={() => runCommand('file.open')}>Open…</Button>
          <Button onClick={() => runCommand('file.new')}>New</Button>
        </>
      }
    >
      Open a kernel, or start a new one.
    </Empty>
  );
}
