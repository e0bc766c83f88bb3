import { LoaderCircle } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { isLineUnknown } from '../../core/run/remarks';
import { isCurrent } from '../../core/session/state';
import { statusParts } from '../../core/session/status';
import { runCommand, shortcutText } from '../frame/commands';
import { showPanel } from '../frame/layout';
import { Badge, classes, ToneIcon } from '../ui';
import { useLasting } from '../ui/hooks';
import { useSettledSession } from './settled';
import { useIsStale, useRunSettings, useSession } from './store';

const panelsBySubject = {
  build: 'log',
  timing: 'timeline',
  result: 'buffers',
  check: 'check',
  bench: 'bench',
  problem: 'problems',
};
const tones = { good: 'success', bad: 'danger' } as const;

export function ActivityStatus() {
  const { busy, isListing, wasStopped } = useSettledSession(
    useShallow(({ busy, devices, wasStopped }) => ({ busy, isListing: !devices, wasStopped })),
  );
  if (!busy && !isListing) return wasStopped && <Badge>Stopped</Badge>;
  return (
    <span className="status-item toned tone-accent">
      <LoaderCircle />
      {busy?.task.label ?? 'Finding devices'}…
      {busy?.progress?.text && <span className="muted">{busy.progress.text}</span>}
      {busy?.progress?.fraction !== undefined && <progress aria-label="Progress" value={busy.progress.fraction} />}
    </span>
  );
}

export function ResultStatus() {
  const report = useSession((session) => session.report);
  const isStale = useIsStale((session) => session.report);
  const isIdle = useSession(({ busy, pending }) => !busy && !pending);
  const hasRun = useSession((session) => isCurrent(session, session.lastRun));
  const isOld = useLasting(isStale) || (isStale && isIdle);
  const offersRun = isIdle && !isStale && !hasRun && report?.status === 'ok' && !report.launchProblem;
  return (
    <span className="status-result" role="status">
      {report &&
        statusParts(report).map(({ text, title, verdict, subject }, index) => (
          <button
            key={index}
            type="button"
            className={classes(
              'status-item',
              verdict && `toned tone-${tones[verdict]}`,
              verdict === 'bad' && 'is-message',
              isOld && 'is-stale',
            )}
            title={title}
            onClick={() => showPanel(panelsBySubject[subject])}
          >
            {verdict && <ToneIcon tone={tones[verdict]} />}
            <span className="truncate">{text}</span>
          </button>
        ))}
      {isStale && isIdle && <Badge tone="warning">Out of date</Badge>}
      {isIdle && !isStale && report && isLineUnknown(report) && (
        <button type="button" className="status-item toned tone-accent" onClick={() => runCommand('run.findLine')}>
          find the line
        </button>
      )}
      {offersRun && (
        <button type="button" className="status-item toned tone-accent" onClick={() => runCommand('run.run')}>
          not run yet: {shortcutText('Mod+Enter')}
        </button>
      )}
    </span>
  );
}

export function LiveStatus() {
  const { live, liveCheck, liveProfile } = useRunSettings();
  const rerun = ['Edits rerun', liveCheck && 'check', liveProfile && 'profile'].filter(Boolean).join(' and ');
  const { armed, hasProgram } = useSession(
    useShallow(({ armed, file }) => ({ armed, hasProgram: file !== undefined })),
  );
  return hasProgram && <span className="status-item">{!live ? 'Live is off' : armed ? rerun : 'Edits rebuild'}</span>;
}
