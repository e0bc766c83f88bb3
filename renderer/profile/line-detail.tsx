import { formatCount } from '../../core/format';
import type { SourceLine } from '../../core/nvidia/listing';
import type { AccessProfile, Profile, StepProfile } from '../../core/profile/result';
import { costText, onLine, shareText, sourceText, strideText, turnsText } from '../../core/profile/words';
import { Badge, Notice } from '../ui';
import { AdviceView } from './advice-view';
import { useProfileView } from './store';
import { WarpView } from './warp-view';

interface DetailProps {
  profile: Profile;
  step: StepProfile;
  place: SourceLine & { access?: number };
  isStale: boolean;
}

function AccessRow({
  access,
  isChosen,
  onChoose,
}: {
  access: AccessProfile;
  isChosen: boolean;
  onChoose(this: void): void;
}) {
  const { text, space, operation, lanes, compiled } = access;
  return (
    <li>
      <button type="button" className="profile-access" aria-pressed={isChosen} onClick={onChoose}>
        <code className="truncate">{text}</code>
        <span className="muted">
          {space} {operation} × {formatCount(lanes)}, stride {strideText(access)}
        </span>
        <span>{costText(access)}</span>
        {compiled && (
          <Badge title="So the hardware's count differs from the source's">{compiled} by the compiler</Badge>
        )}
      </button>
    </li>
  );
}

export function LineDetail({ profile, step, place, isStale }: DetailProps) {
  const [line] = onLine(step.lines, place);
  const accesses = onLine(step.accesses, place);
  const [worst] = accesses.toSorted((a, b) => b.wasteShare - a.wasteShare || b.units - a.units);
  const chosen = accesses[place.access ?? -1] ?? worst;
  const advice = [...step.advice, ...step.hints];
  // It has no row of its own in the table.
  const aboutKernel = advice.filter((each) => each.line !== place.line && onLine(step.lines, each).length === 0);
  const picture = chosen && <WarpView access={chosen} />;
  // In a low panel only the first thing shows.
  const isAskedFor = place.access !== undefined;
  return (
    <div className="profile-detail stack" role="group" aria-label={`Line ${place.line}`} tabIndex={0}>
      {profile.findings.map(({ message }) => (
        <Notice key={message} tone="danger">
          {message} Such accesses were left out.
        </Notice>
      ))}
      {isAskedFor && picture}
      {[...onLine(advice, place), ...aboutKernel].map((each) => (
        <AdviceView key={each.message} advice={each} profile={profile} isStale={isStale} />
      ))}
      {advice.length === 0 && <p className="toned tone-success">No line wastes enough to be worth changing.</p>}
      {!isAskedFor && picture}
      <ul aria-label="Accesses">
        {accesses.map((access, at) => (
          <AccessRow
            key={at}
            access={access}
            isChosen={access === chosen}
            onChoose={() => useProfileView.setState({ chosen: { file: place.file, line: place.line, access: at } })}
          />
        ))}
      </ul>
      {line && (
        <p>
          Line {line.line} runs {formatCount(line.executions)} times, with {shareText(line.activeShare)} of lanes
          active.
          {onLine(step.loops, place).map((loop) => ` Its loop makes ${turnsText(loop)}.`)}
        </p>
      )}
      <p className="muted profile-source">
        {[...profile.notes.map(({ message }) => message), sourceText(profile)].join(' ')}
      </p>
    </div>
  );
}
