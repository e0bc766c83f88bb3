import { CircleCheck, LoaderCircle, ShieldCheck, ShieldX } from 'lucide-react';
import type { CheckReport, CheckResult } from '../../core/check/result';
import { plural } from '../../core/format';
import { isWarning } from '../../core/run/remarks';
import type { RunResult } from '../../core/run/report';
import { building, checking } from '../../core/session/task';
import { FixButtons, isOccupied, runCommand, ShowProblems, useRunSettings, useSession, useTask } from '../api';
import { NoFile } from '../editor/no-file';
import { Badge, Button, Checkbox, Empty, Notice, PanelBar, Stale } from '../ui';
import './check.css';
import { RemarkRow } from './remark-row';
import { keepsChecking, runCheck, setLiveCheck } from './store';

function CheckButton({ full = false, children }: { full?: boolean; children: string }) {
  const disabled = useSession(isOccupied);
  return (
    <Button disabled={disabled} onClick={() => void runCheck({ full })}>
      {children}
    </Button>
  );
}

const StopButton = () => <Button onClick={() => runCommand('run.stop')}>Stop</Button>;

function LiveCheckBox() {
  const isOn = useRunSettings((settings) => keepsChecking(settings));
  return <Checkbox label="Check as I type" checked={isOn} onChange={(checked) => void setLiveCheck(checked)} />;
}

interface Checked {
  report: CheckReport;
  run: RunResult;
  check: CheckResult;
}

function Bar({ report, run, check }: Checked) {
  const { isStale, isRunning } = useTask(checking);
  const count = run.findings.length;
  const isIncomplete = count === 0 && check.partial;
  const tone = count > 0 ? 'danger' : isIncomplete ? 'warning' : 'success';
  const emulator = isRunning
    ? 'The emulator is still looking for values that were never set…'
    : 'It was stopped before the emulator had looked for values that were never set.';
  const summary = [check.coverage, check.awaitsEmulator && !isStale && emulator].filter(Boolean).join(' ');
  return (
    <PanelBar>
      <Badge tone={isStale ? 'neutral' : tone}>{isIncomplete ? 'Incomplete' : plural(count, 'finding')}</Badge>
      <span
        className={`grow truncate ${check.partial ? 'toned tone-warning' : 'muted'}`}
        title={`${summary} On ${report.device?.name}.`}
      >
        {summary}
      </span>
      <LiveCheckBox />
      {check.partial && <CheckButton full>Check every group</CheckButton>}
      {isRunning ? <StopButton /> : <CheckButton>Check again</CheckButton>}
    </PanelBar>
  );
}

function Remarks({ report, run: { findings, notes } }: Checked) {
  if (report.status === 'ok' && notes.length === 0) {
    return (
      <Empty icon={CircleCheck} title="No findings">
        With this data, no work-item raced, went out of bounds or missed a barrier on {report.device?.name}.
      </Empty>
    );
  }
  return (
    <>
      {report.status !== 'ok' && report.status !== 'findings' && (
        <Notice tone={report.status === 'incomplete' ? 'warning' : 'danger'}>{report.message}</Notice>
      )}
      <ul aria-label="Findings">
        {findings.map((remark, index) => (
          <RemarkRow key={index} remark={remark} tone="danger" />
        ))}
        {notes.map((remark, index) => (
          <RemarkRow key={`note ${index}`} remark={remark} tone={isWarning(remark) ? 'warning' : 'accent'} />
        ))}
      </ul>
    </>
  );
}

function NoAnswer({ report }: { report?: CheckReport }) {
  const isBroken = useSession((session) => session.report?.status === 'build-failed');
  const isBuilding = useSession(({ busy }) => busy?.task === building && !busy.isLive);
  const device = useSession((session) => session.device);
  const { isRunning } = useTask(checking);
  if (isRunning) {
    return (
      <Empty icon={LoaderCircle} title="Checking…" action={<StopButton />}>
        {device?.type === 'Emulator'
          ? 'The emulator is thousands of times slower than a device, which would check every work-item.'
          : `Every work-item is being watched on ${device?.name}.`}
      </Empty>
    );
  }
  if (report && report.status !== 'ok') {
    return (
      <Empty
        icon={ShieldX}
        title={report.status === 'incomplete' ? 'This kernel could not be checked' : 'The check did not finish'}
        action={
          <>
            <FixButtons fixes={report.fixes ?? []} />
            <CheckButton>Check again</CheckButton>
          </>
        }
      >
        {report.message}
      </Empty>
    );
  }
  if (isBuilding) return <Empty icon={LoaderCircle} title="Building…" />;
  if (isBroken) {
    return (
      <Empty icon={ShieldX} title="The program does not build" action={<ShowProblems />}>
        Mend its errors, then check it.
      </Empty>
    );
  }
  return (
    <Empty icon={ShieldCheck} title="Not checked yet" action={<CheckButton>Check now</CheckButton>}>
      Check watches every work-item on your device, and finds races, stray accesses, unset values and missed barriers at
      their lines.
    </Empty>
  );
}

export default function CheckPanel() {
  const { result: report, isStale } = useTask(checking);
  const hasFile = useSession(({ file }) => file !== undefined);
  if (!hasFile) return <NoFile />;
  // Why a check could not start says nothing about a newer text.
  if (!report?.run || !report.check) return <NoAnswer report={isStale ? undefined : report} />;
  const checked = { report, run: report.run, check: report.check };
  return (
    <>
      <Bar {...checked} />
      <Stale stale={isStale}>
        <div className="check-remarks">
          <Remarks {...checked} />
        </div>
      </Stale>
    </>
  );
}
