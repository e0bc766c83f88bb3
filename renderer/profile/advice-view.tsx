import { Check, FlaskConical } from 'lucide-react';
import type { Fix } from '../../core/outcome';
import type { Profile, ProfileAdvice } from '../../core/profile/result';
import { changesText, keepsOutput, outputText, timeText } from '../../core/profile/trial';
import { partsOf } from '../../core/profile/words';
import { isOccupied, useSession, useTask } from '../api';
import { Button, Notice } from '../ui';
import { acceptRemedy, keyOf, tryingRemedy, tryRemedy, useProfileView } from './store';

interface Shown {
  profile: Profile;
  isStale: boolean;
}

/** A remedy can be accepted only once it has been tried, and has kept the output. */
function Remedy({ fix, profile, isStale }: Shown & { fix: Fix }) {
  const tried = useTask(tryingRemedy);
  const isTrying = useProfileView(({ trying }) => trying === keyOf(fix)) && tried.isRunning;
  const disabled = useSession(isOccupied) || isStale;
  const device = useSession((session) => session.device);
  const trial = tried.isStale ? undefined : tried.result?.trials[keyOf(fix)];
  if (!trial || isTrying) {
    return (
      <Button
        icon={FlaskConical}
        disabled={disabled}
        title="Times a copy. Nothing is changed."
        onClick={() => void tryRemedy(fix)}
      >
        {isTrying ? 'Trying' : 'Try'}: {fix.title}
      </Button>
    );
  }
  const changes = trial.status === 'ok' && trial.profile && changesText(profile, trial.profile);
  return (
    <div className="profile-trial" role="status">
      {trial.status === 'ok' ? (
        <span className="grow">
          <b>{timeText(trial)}</b>
          {device?.type !== 'GPU' && ' on this device, which is no GPU'}
          {changes && `; ${changes}`}.{' '}
          <span className={`toned tone-${keepsOutput(trial) ? 'success' : 'danger'}`}>{outputText(trial)}</span>
        </span>
      ) : (
        <span className="grow toned tone-danger">{trial.message}</span>
      )}
      {keepsOutput(trial) && (
        <Button icon={Check} disabled={disabled} onClick={() => void acceptRemedy(fix)}>
          Accept: {fix.title}
        </Button>
      )}
    </div>
  );
}

export function AdviceView({ advice, ...shown }: Shown & { advice: ProfileAdvice<string> }) {
  const { kind, message, fixes } = advice;
  return (
    <Notice
      tone={kind === 'little-work' ? 'accent' : 'warning'}
      actions={fixes.length > 0 && fixes.map((fix) => <Remedy key={fix.title} fix={fix} {...shown} />)}
    >
      {partsOf(message).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
    </Notice>
  );
}
