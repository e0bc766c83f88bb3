import { Copy, Download, Terminal } from 'lucide-react';
import { useState } from 'react';
import { chooseSavePath, copyText, NoRun, saveText, useSession } from '../api';
import { Empty, IconButton, PanelBar, Segmented, Stale } from '../ui';
import { TextViewer } from '../ui/text-viewer';

async function save(text: string): Promise<void> {
  const path = await chooseSavePath({ suggestedName: 'output.txt' });
  if (path) await saveText(path, text);
}

export default function OutputPanel() {
  const run = useSession(({ report, lastRun }) => report?.lastOutput ?? lastRun?.run);
  const stale = useSession(({ report, stale, runStale }) => (report?.lastOutput ? stale : runStale));
  const wasCutShort = useSession(({ report }) => report?.lastOutput !== undefined);
  const [chosen, choose] = useState<'printf' | 'driverOutput'>('printf');
  if (!run) {
    return (
      <NoRun icon={Terminal} title="Nothing has run yet">
        What a kernel prints with <code>printf</code> appears here.
      </NoRun>
    );
  }
  const stream = run[chosen] ? chosen : run.printf ? 'printf' : 'driverOutput';
  const text = run[stream];
  return (
    <Stale stale={stale}>
      {text ? (
        <>
          <PanelBar>
            <Segmented
              label="Stream"
              value={stream}
              onChange={choose}
              options={[
                { value: 'printf', label: 'printf', disabled: !run.printf },
                {
                  value: 'driverOutput',
                  label: 'Driver',
                  title: 'What the driver wrote to stderr',
                  disabled: !run.driverOutput,
                },
              ]}
            />
            <span className="grow" />
            <IconButton icon={Copy} label="Copy the output" onClick={() => void copyText(text)} />
            <IconButton icon={Download} label="Save the output" onClick={() => void save(text)} />
          </PanelBar>
          <TextViewer label="Output text" text={text} />
        </>
      ) : wasCutShort ? (
        <Empty icon={Terminal} title="No text arrived before the run was cut short">
          A device may hold back <code>printf</code> text until its kernel ends.
        </Empty>
      ) : (
        <Empty icon={Terminal} title="The run printed nothing">
          Call <code>printf</code> in a kernel, and its text appears here.
        </Empty>
      )}
    </Stale>
  );
}
