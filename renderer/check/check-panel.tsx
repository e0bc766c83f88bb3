import { CircleCheck, LoaderCircle, ShieldCheck, ShieldX } from 'lucide-react';
import type { CheckReport } from '../../core/check/result';
import { plural } from '../../core/format';
import { building } from '../../core/session/task';
import { FixButtons, isOccupied, runCommand, ShowProblems, useSession, useTask } from '../api';
import { NoFile } from '../editor/no-file';
import { Badge, Button, Empty, Notice, PanelBar, Stale } from '../ui';
import './check.css';
import { InstructionTable } from './instruction-counts';
import { RemarkRow } from './remark-row';
import { checking, runCheck } from './store';

function CheckButton({ full = false, children }: { full?: boolean; children: string }) {
  const disabled = useSession(isOccupied);
  return (
    <Button disabled={disabled} onClick={() => void runCheck(full)}>
      {children}
    </Button>
  );
}

function Remarks({ report }: { report: CheckReport }) {
  const { findings = [], notes = [] } = report.run ?? {};
  if (report.status === 'ok' && notes.length === 0) {
    return (
      <Empty icon={CircleCheck} title="No findings">
        No race, stray access, uninitialised value or divergent barrier in the groups that ran.
      </Empty>
    );
  }
  return (
    <>
      {report.status !== 'ok' && report.status !== 'findings' && <Notice tone="danger">{report.message}</Notice>}
      <ul aria-label="Findings">
        {findings.map((remark, index) => (
          <RemarkRow key={index} remark={remark} tone="danger" />
        ))}
        {notes.map((remark, index) => (
          <RemarkRow key={`note ${index}`} remark={remark} tone="accent" />
        ))}
      </ul>
    </>
  );
}

export default function CheckPanel() {
  const { result: last, isStale: stale, isRunning } = useTask(checking);
  // Why a check could not start says nothing about a newer text.
  const report = stale && !last?.run ? undefined : last;
  const hasFile = useSession(({ file }) => file !== undefined);
  const isBroken = useSession((session) => session.report?.status === 'build-failed');
  const isBuilding = useSession(({ busy }) => busy?.task === building && !busy.isLive);
  if (!hasFile) return <NoFile />;
  if (isRunning) {
    return (
      <Empty
        icon={LoaderCircle}
        title="Checking on the emulator…"
        action={<Button onClick={() => runCommand('run.stop')}>Stop</Button>}
      >
        It is thousands of times slower than a device.
      </Empty>
    );
  }
  if (!report && isBuilding) return <Empty icon={LoaderCircle} title="Building…" />;
  if (!report && isBroken) {
    return (
      <Empty icon={ShieldX} title="The program does not build" action={<ShowProblems />}>
        Mend its errors, then check it.
      </Empty>
    );
  }
  if (!report) {
    return (
      <Empty icon={ShieldCheck} title="Not checked yet" action={<CheckButton>Check now</CheckButton>}>
        Check runs the kernel on an emulator, and finds races, stray accesses, uninitialised values and divergent
        barriers.
      </Empty>
    );
  }
  const { check, run } = report;
  if (!check || !run) {
    return (
      <Empty
        icon={ShieldX}
        title="The check did not run"
        action={
          <>
            {report.status !== 'ok' && <FixButtons fixes={report.fixes ?? []} />}
            <CheckButton>Check again</CheckButton>
          </>
        }
      >
        {report.status !== 'ok' && report.message}
      </Empty>
    );
  }
  return (
    <>
      <PanelBar>
        <Badge
          tone={stale ? 'neutral' : run.findings.length > 0 ? 'danger' : report.status === 'ok' ? 'success' : 'neutral'}
        >
          {plural(run.findings.length, 'finding')}
        </Badge>
        <span className={`grow truncate ${check.partial ? 'toned tone-warning' : 'muted'}`} title={check.coverage}>
          {check.coverage}
        </span>
        {check.partial && <CheckButton full>Check every group</CheckButton>}
        <CheckButton>Check again</CheckButton>
      </PanelBar>
      <Stale stale={stale}>
        <div className="check-body">
          <div className="check-remarks">
            <Remarks report={report} />
          </div>
          {check.instructions.length > 0 && (
            <div className="check-counts" role="group" aria-label="Executed instructions" tabIndex={0}>
              {check.instructions.map((counts) => (
                <InstructionTable key={counts.kernel} counts={counts} />
              ))}
              <p className="muted">
                Counted by the emulator in the groups that ran; unoptimised unless a note says otherwise.
              </p>
            </div>
          )}
        </div>
      </Stale>
    </>
  );
}
