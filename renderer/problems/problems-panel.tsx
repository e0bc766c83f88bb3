import { CircleCheck, Grid3x3, Timer } from 'lucide-react';
import { titleOf } from '../../core/check/words';
import { isGuardFinding, isLineUnknown } from '../../core/run/remarks';
import { own } from '../../core/text';
import { placeText, type Problem } from '../../core/session/problems';
import { FindLine, FixButtons, NoResult, revealPosition, runCommand, useIsStale, useSession } from '../api';
import { Button, Stale, ToneIcon, VirtualList } from '../ui';
import './problems.css';
import { useProblems } from './store';

const tones = { error: 'danger', warning: 'warning', note: 'accent' } as const;

/** What to do next about a failure that has no line to go to. */
const nextSteps = {
  timeout: { title: 'Change the time limit…', icon: Timer, command: 'run.timeLimit.other' },
  'wrong-result': { title: 'Show the buffer', icon: Grid3x3, command: 'view.buffers' },
};

function ProblemRow({ problem: { severity, message, origin, file, line, column, fixes = [] } }: { problem: Problem }) {
  const isUnplaced = origin === 'crashed' || isGuardFinding({ kind: origin, line });
  const offersCheck = useSession(({ report }) => isUnplaced && report !== undefined && isLineUnknown(report));
  const remedy = own(nextSteps, origin);
  const reveal = () => file && revealPosition({ file, line, column });
  return (
    <div className="problem" onDoubleClick={() => void reveal()}>
      <span role="img" aria-label={severity}>
        <ToneIcon tone={tones[severity]} />
      </span>
      <div className="problem-body grow">
        <span className="problem-message">{message}</span>
        {file && (
          <button type="button" className="link" title={file} onClick={() => void reveal()}>
            {placeText(file, line, column)}
          </button>
        )}
        {(fixes.length > 0 || offersCheck || remedy) && (
          <div className="action-row">
            <FixButtons fixes={fixes} />
            {offersCheck && <FindLine />}
            {remedy && (
              <Button icon={remedy.icon} onClick={() => runCommand(remedy.command)}>
                {remedy.title}
              </Button>
            )}
          </div>
        )}
      </div>
      <span className="muted">{titleOf(origin)}</span>
    </div>
  );
}

export default function ProblemsPanel() {
  const problems = useProblems((state) => state.problems);
  const stale = useIsStale(({ report }) => report);
  return (
    <Stale stale={stale}>
      {problems.length > 0 ? (
        <VirtualList
          label="Problem list"
          wraps
          rowHeight={32}
          count={problems.length}
          row={(index) => problems[index] && <ProblemRow problem={problems[index]} />}
        />
      ) : (
        <NoResult icon={CircleCheck} title="No problems">
          Compiler errors and anything that a run finds are listed here, with fixes.
        </NoResult>
      )}
    </Stale>
  );
}
