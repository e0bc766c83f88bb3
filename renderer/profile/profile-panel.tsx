import { CircleX, Flame, Gauge, LoaderCircle, Pin, PinOff } from 'lucide-react';
import { changeText, figuresOf } from '../../core/profile/baseline';
import { type Profile, type StepProfile, type WarpWidth, warpWidths } from '../../core/profile/result';
import { onLine, rankedLines, sampledText, stepText } from '../../core/profile/words';
import { profiling } from '../../core/session/task';
import {
  isOccupied,
  NoResult,
  revealPosition,
  runCommand,
  ShowProblems,
  useRunSettings,
  useSession,
  useTask,
} from '../api';
import { Badge, Button, Checkbox, Empty, IconButton, PanelBar, Select, Stale } from '../ui';
import { LineDetail } from './line-detail';
import { Change, LinesTable } from './lines-table';
import './profile.css';
import { keepsProfiling, pinBaseline, runProfile, setLiveProfile, setWarpWidth, stepIn, useProfileView } from './store';

function ProfileButton({ children }: { children: string }) {
  const disabled = useSession(isOccupied);
  return (
    <Button disabled={disabled} onClick={() => void runProfile()}>
      {children}
    </Button>
  );
}

function LiveProfile() {
  const isOn = useRunSettings(keepsProfiling);
  return <Checkbox label="Profile as I type" checked={isOn} onChange={(checked) => void setLiveProfile(checked)} />;
}

/** Each figure that is not zero, with its change from the baseline. */
function Totals({ step }: { step: StepProfile }) {
  const baseline = useProfileView((view) => view.baseline);
  const earlier = baseline ? figuresOf(baseline) : [];
  return (
    <div className="profile-totals" role="group" aria-label="Totals">
      {figuresOf(step).map(({ label, amount, text, title }) => {
        const before = earlier.find((each) => each.label === label);
        const hasChanged = before && changeText(before.amount, amount) !== '';
        return (
          (amount > 0 || hasChanged) && (
            <span key={label} title={before ? `${title}\nThe baseline: ${before.text}` : title}>
              <span className="muted">{label} </span>
              <b>{text}</b> {hasChanged && label !== 'wasted' && <Change before={before.amount} after={amount} />}
            </span>
          )
        );
      })}
      {baseline && baseline.kernel !== step.kernel && <span className="muted">beside {baseline.kernel}</span>}
      {step.sampled && (
        <Badge tone="guess" title={`${sampledText(step)} Run > Profile Without Sampling counts all.`}>
          sampled
        </Badge>
      )}
    </div>
  );
}

function Profiled({ profile, isStale }: { profile: Profile; isStale: boolean }) {
  const { step: index, chosen, baseline } = useProfileView();
  const isBusy = useSession(isOccupied);
  const step = stepIn(profile, index);
  if (!step) return null;
  const about = stepText(step) + (profile.isModelled ? ', as on an NVIDIA GPU' : '');
  const place =
    chosen && onLine(step.lines, chosen).length > 0
      ? chosen
      : (step.advice[0] ?? step.hints[0] ?? rankedLines(step)[0]);
  return (
    <>
      <PanelBar>
        {profile.steps.length > 1 ? (
          <Select
            label="Step"
            value={String(profile.steps.indexOf(step))}
            options={profile.steps.map(({ kernel }, at) => ({ value: String(at), label: `${at + 1}. ${kernel}` }))}
            onChange={(value) => useProfileView.setState({ step: Number(value), chosen: undefined })}
          />
        ) : (
          <b>{step.kernel}</b>
        )}
        <span className="grow truncate muted profile-step" title={about}>
          {about}
        </span>
        <Select
          label="Lanes in a warp"
          value={String(profile.warpWidth)}
          disabled={isBusy}
          options={warpWidths.map((width) => ({ value: String(width), label: `Warps of ${width}` }))}
          onChange={(value) => void setWarpWidth(Number(value) as WarpWidth)}
        />
        <LiveProfile />
        <IconButton
          icon={baseline ? PinOff : Pin}
          label={baseline ? 'Unpin the baseline' : 'Pin as the baseline'}
          onClick={() => pinBaseline(!baseline)}
        />
        <IconButton
          icon={Gauge}
          label="Read hardware counters"
          disabled={isBusy}
          onClick={() => runCommand('run.counters')}
        />
        <ProfileButton>Profile again</ProfileButton>
      </PanelBar>
      <Stale stale={isStale}>
        <div className="profile-body">
          <div className="profile-lines">
            <Totals step={step} />
            <div className="scroll">
              <LinesTable step={step} chosen={place} />
            </div>
          </div>
          {place && <LineDetail profile={profile} step={step} place={place} isStale={isStale} />}
        </div>
      </Stale>
    </>
  );
}

export default function ProfilePanel() {
  const { result, isStale, isRunning } = useTask(profiling);
  const isBroken = useSession((session) => session.report?.status === 'build-failed');
  if (result?.profile) return <Profiled profile={result.profile} isStale={isStale} />;
  if (isRunning) {
    return (
      <Empty
        icon={LoaderCircle}
        title="Profiling…"
        action={<Button onClick={() => runCommand('run.stop')}>Stop</Button>}
      />
    );
  }
  if (isBroken) {
    return (
      <Empty icon={CircleX} title="The program does not build" action={<ShowProblems />}>
        Mend its errors, then profile it.
      </Empty>
    );
  }
  if (result && result.status !== 'ok' && !isStale) {
    const { message, file, line, column } = result;
    const action = (
      <>
        {file && <Button onClick={() => void revealPosition({ file, line, column })}>Show the line</Button>}
        <ProfileButton>Profile again</ProfileButton>
        <LiveProfile />
      </>
    );
    return (
      <Empty icon={CircleX} title="It could not be profiled" action={action}>
        {message}
      </Empty>
    );
  }
  return (
    <NoResult icon={Flame} title="Not profiled yet" action={<ProfileButton>Profile now</ProfileButton>}>
      Profile counts what each line asks of a GPU's memory and lanes, and says what is wasted. It works on any device.
    </NoResult>
  );
}
