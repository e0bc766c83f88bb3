import { CircleCheck } from 'lucide-react';
import { fileName } from '../../core/pad/names';
import type { Problem } from '../../core/window/problems';
import { FixButtons, NoResult, revealPosition, useSession } from '../api';
import { Stale, ToneIcon, VirtualList } from '../ui';
import './problems.css';
import { useProblems } from './store';

const tones = { error: 'danger', warning: 'warning', note: 'accent' } as const;

function ProblemRow({ problem: { severity, message, origin, file, line, column, fixes } }: { problem: Problem }) {
  const reveal = () => file && revealPosition({ file, line, column });
  return (
    <div className="problem" onDoubleClick={() => void reveal()}>
      <span role="img" aria-label={severity}>
        <ToneIcon tone={tones[severity]} />
      </span>
      <div className="problem-body">
        <span className="problem-message">{message}</span>
        {file && (
          <button type="button" className="problem-place" title={file} onClick={() => void reveal()}>
            {[fileName(file), line, column].filter(Boolean).join(':')}
          </button>
        )}
        {fixes && fixes.length > 0 && (
          <div className="actions">
            <FixButtons fixes={fixes} />
          </div>
        )}
      </div>
      <span className="muted">{origin.replaceAll('-', ' ')}</span>
    </div>
  );
}

export default function ProblemsPanel() {
  const problems = useProblems((state) => state.problems);
  const stale = useSession((session) => session.stale && session.report !== undefined);
  return (
    <Stale stale={stale}>
      {problems.length > 0 ? (
        <VirtualList label="Problem list" wraps rowHeight={32} count={problems.length} row={(index) => problems[index] && <ProblemRow problem={problems[index]} />} />
      ) : (
        <NoResult icon={CircleCheck} title="No problems">
          Compiler errors and anything that a run finds are listed here, with fixes.
        </NoResult>
      )}
    </Stale>
  );
}
