import { Copy, Download, Terminal } from 'lucide-react';
import { NoRun, runCommand, useIsStale, useSession } from '../api';
import { Empty, IconButton, PanelBar, Segmented, Stale } from '../ui';
import { TextViewer } from '../ui/text-viewer';
import { outputOf, shownStream, useChosenStream } from './store';

export default function OutputPanel() {
  const run = useSession(outputOf);
  const stale = useIsStale(({ report, lastRun }) => (report?.lastOutput ? report : lastRun));
  const wasCutShort = useSession(({ report }) => report?.lastOutput !== undefined);
  const chosen = useChosenStream();
  if (!run) {
    return (
      <NoRun icon={Terminal} title="Nothing has run yet">
        What a kernel prints with <code>printf</code> appears here.
      </NoRun>
    );
  }
  const stream = shownStream(run, chosen);
  const text = run[stream];
  return (
    <Stale stale={stale}>
      {text ? (
        <>
          <PanelBar>
            <Segmented
              label="Stream"
              value={stream}
              onChange={(other) => useChosenStream.setState(other, true)}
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
            <IconButton icon={Copy} label="Copy the output" onClick={() => runCommand('output.copy')} />
            <IconButton icon={Download} label="Save the output" onClick={() => runCommand('output.save')} />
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
