import { Download, SlidersHorizontal, Square, StepForward } from 'lucide-react';
import { useEffect } from 'react';
import { formatDuration } from '../../core/format';
import { checkedText, cleanWinnerText, remarksOn, gainText, progressText, triedText } from '../../core/tune/report';
import { currentJob, runCommand, stop, useSession, workbench } from '../api';
import { useCanMeasure } from '../bench/can-measure';
import { Unmeasured } from '../bench/unmeasured';
import { Badge, Button, Notice, PanelBar, Stale, TextField } from '../ui';
import { Detail } from './detail';
import { ResultsTable } from './results-table';
import { useTuning, useTuningView } from './store';
import './tuning.css';

function Summary() {
  const { tune, progress, setup, isRunning } = useTuning();
  if (progress && isRunning) {
    return (
      <>
        <progress aria-label="Tuning progress" value={progress.fraction} />
        <span className="muted truncate">{progressText(progress)}</span>
      </>
    );
  }
  if (!tune || !setup) return null;
  const best =
    tune.best && [`Best ${formatDuration(tune.best.medianNs ?? 0)}`, gainText(tune)].filter(Boolean).join(', ');
  const tried = `${triedText(tune)} in ${formatDuration(tune.durationNs)}`;
  return (
    <span className="tuning-summary" role="status" title={best ? `${best}. ${tried}` : tried}>
      {best && <b className="truncate">{best}. </b>}
      <span className="muted truncate">{tried}</span>
    </span>
  );
}

function Bar() {
  const { isRunning, tune, budget } = useTuning();
  const canResume = tune && !tune.complete;
  const isReady = useCanMeasure();
  return (
    <PanelBar>
      {isRunning ? (
        <Button icon={Square} onClick={() => void stop()}>
          Stop
        </Button>
      ) : (
        <Button icon={SlidersHorizontal} disabled={!isReady} onClick={() => runCommand('run.tune')}>
          Tune
        </Button>
      )}
      {canResume && (
        <Button icon={StepForward} disabled={!isReady} onClick={() => runCommand('run.resumeTune')}>
          Resume
        </Button>
      )}
      <TextField
        className="tuning-budget"
        label="Budget"
        placeholder="Budget: auto"
        title="A count of configurations, such as 200, or a time, such as 90s. Left empty, a small space is tried whole."
        value={budget}
        onChange={(text) => useTuningView.setState({ budget: text })}
      />
      <span className="row grow">
        <Summary />
      </span>
      {(['csv', 'json'] as const).map((format) => (
        <Button
          key={format}
          variant="ghost"
          icon={Download}
          disabled={!tune}
          onClick={() => runCommand(`run.exportTuning.${format}`)}
        >
          {format.toUpperCase()}
        </Button>
      ))}
    </PanelBar>
  );
}

export default function TuningPanel() {
  const { setup, tune, failure, isRunning, isStale: stale, results } = useTuning();
  const hasResults = results.length > 0;
  const remarks = tune && remarksOn(tune).join(' ');
  const checked = tune?.checked && [cleanWinnerText(tune), checkedText(tune.checked)].filter(Boolean).join(' ');
  const device = useSession(({ file, device }) => (file === undefined ? undefined : device));
  // Starting a process for each core takes a GPU's driver seconds, which can pass while the user looks at this.
  useEffect(() => {
    const job = device?.type === 'GPU' ? currentJob() : undefined;
    if (job) void workbench.readyTuner({ job });
  }, [device]);

  return (
    <>
      <Bar />
      {setup ? (
        <Stale stale={stale}>
          {(failure ?? remarks) && (
            <div className="tuning-failure">
              <Notice tone={failure ? 'danger' : 'warning'}>{failure?.message ?? remarks}</Notice>
            </div>
          )}
          <div className="tuning-columns">
            <div className="fill">
              <ResultsTable setup={setup} />
              <p className="tuning-footer row muted">
                {setup.proposal && (
                  <Badge
                    tone="guess"
                    title='The pad has no "tune.space". Adopting a configuration writes this one into it.'
                  >
                    proposed space
                  </Badge>
                )}
                <span className="truncate" title={checked}>
                  {checked ?? 'Every configuration is checked before it is timed.'}
                </span>
              </p>
            </div>
            {hasResults && <Detail setup={setup} />}
          </div>
        </Stale>
      ) : (
        <Unmeasured
          icon={SlidersHorizontal}
          titles={{ notYet: 'Not tuned yet', failed: 'It could not be tuned' }}
          working={isRunning ? 'Reading the space…' : undefined}
          failure={failure}
        >
          Tune builds, checks and times each configuration in the pad's "tune.space". Without one, it proposes a space
          from the source and the device.
        </Unmeasured>
      )}
    </>
  );
}
