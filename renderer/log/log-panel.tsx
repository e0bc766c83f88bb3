import { Copy, ScrollText } from 'lucide-react';
import { formatDuration } from '../../core/format';
import { fileName } from '../../core/pad/names';
import { NoResult, runCommand, shownBuild, useIsStale, useSession } from '../api';
import { upToDate, useAssembly } from '../assembly/store';
import { UnresolvedNotice } from '../assembly/unresolved';
import { Badge, Empty, IconButton, Stale } from '../ui';
import { TextViewer } from '../ui/text-viewer';
import './log.css';

const stageTitles = { build: 'Build', compile: 'Compile', link: 'Link' };

export default function LogPanel() {
  const build = useSession(shownBuild);
  const stale = useIsStale(({ report }) => report);
  const offline = useAssembly(upToDate);
  if (!build || (build.stages.length === 0 && !build.log)) {
    return (
      <NoResult icon={ScrollText} title="Nothing reached the compiler">
        {build?.succeeded
          ? 'A binary is loaded only when you build or run it.'
          : 'Problems says what stopped the build.'}
      </NoResult>
    );
  }
  return (
    <Stale stale={stale}>
      <div className="log-head">
        <ul className="log-stages grow" aria-label="Stages" tabIndex={0}>
          {build.stages.map(({ kind, file, options, durationNs, reused }, index) => (
            <li key={index}>
              <strong>
                {stageTitles[kind]} {file && fileName(file)}
              </strong>
              <span className="muted" title="Measured by the clock">
                {reused ? 'unchanged' : formatDuration(durationNs)}
              </span>
              <code className="muted" title="The exact options that the compiler received">
                {options || '(no options)'}
              </code>
            </li>
          ))}
        </ul>
        <Badge tone={build.succeeded ? 'success' : 'danger'}>{build.succeeded ? 'Built' : 'Failed'}</Badge>
        <IconButton icon={Copy} label="Copy the log" disabled={!build.log} onClick={() => runCommand('log.copy')} />
      </div>
      {offline && <UnresolvedNotice compilation={offline} />}
      {build.log.trim() ? (
        <TextViewer label="Build log text" language="build-log" text={build.log} />
      ) : (
        <Empty title={`${offline?.unresolved ? "The device's" : 'The'} compiler had nothing to say`}>
          Its warnings and errors appear here, whole.
        </Empty>
      )}
    </Stale>
  );
}
