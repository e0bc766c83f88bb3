import type { ReactNode } from 'react';
import type { Comparison, LaneValue, Summary } from '../../core/data/results';
import { isFloat } from '../../core/data/scalar';
import { positionText } from '../../core/data/view/position';
import { laneText, shortText } from '../../core/data/view/table';
import { formatCount } from '../../core/format';
import { guessText } from '../../core/plan/guesses-behind';
import type { Guess } from '../../core/run/report';
import { lanesOf } from '../../core/types/cl-type';
import { debugNonFinite } from '../debug/actions';
import { Button, classes, type Tone, ToneIcon } from '../ui';
import { goToMismatch } from './actions';
import { CellActions } from './cell-actions';
import type { Shown } from './store';

interface LineProps {
  label: ReactNode;
  value: LaneValue | undefined;
  tone?: Tone;
}

function Line({ label, value, tone }: LineProps) {
  const exact = value === undefined ? '–' : laneText(value);
  return (
    <div>
      <dt>{label}</dt>
      <dd className={classes('mono truncate', tone && `toned tone-${tone}`)} title={exact}>
        {value !== undefined && exact.length > 14 ? shortText(value) : exact}
      </dd>
    </div>
  );
}

function toleranceText({ tolerance }: Comparison): string {
  const limits = Object.entries(tolerance).flatMap(([name, limit]) =>
    limit > 0 ? [`${name} ${shortText(limit)}`] : [],
  );
  return limits.length > 0 ? `within ${limits.join(', ')}` : 'exactly';
}

function Guesses({ guesses }: { guesses: Guess[] }) {
  return (
    <div role="group" aria-label="Guesses behind the mismatch">
      <p className="muted">Depends on guesses:</p>
      {guesses.map((guess) => (
        <p key={guess.path} className="mono truncate" title={guessText(guess)}>
          {guessText(guess)}
        </p>
      ))}
    </div>
  );
}

function Verdict({ comparison, shape }: { comparison: Comparison; shape: number[] }) {
  const { passed, mismatches, compared, firstMismatch } = comparison;
  return (
    <div role="group" aria-label="Comparison">
      <p
        className="row verdict"
        title={`${formatCount(compared - mismatches)} of ${formatCount(compared)} values match ${toleranceText(comparison)}`}
      >
        <ToneIcon tone={passed ? 'success' : 'danger'} />
        <span className="truncate">
          {passed
            ? `Matches ${toleranceText(comparison)}`
            : `${formatCount(mismatches)} of ${formatCount(compared)} differ`}
        </span>
      </p>
      {firstMismatch && (
        <div className="row mismatch-buttons">
          <Button
            className="grow"
            aria-label="First mismatch"
            title={`${positionText(firstMismatch.index, shape)} is ${firstMismatch.got}, expected ${firstMismatch.wanted}`}
            onClick={() => void goToMismatch('first')}
          >
            <span className="truncate">First: {positionText(firstMismatch.index, shape)}</span>
          </Button>
          <Button aria-label="Next mismatch" onClick={() => void goToMismatch('next')}>
            Next
          </Button>
        </div>
      )}
      {comparison.maxAbsoluteError !== 0 && (
        <dl>
          <Line label="Worst absolute" value={shortText(comparison.maxAbsoluteError)} />
          <Line label="Worst relative" value={shortText(comparison.maxRelativeError)} />
          <Line label="Worst ULP" value={shortText(comparison.maxUlpError)} />
        </dl>
      )}
    </div>
  );
}

export function Figures({ shown, summary }: { shown: Shown; summary?: Summary }) {
  const { result, update, state, numbers } = shown;
  const { nanCount = 0, infinityCount = 0, firstNanIndex: index } = summary ?? {};
  const hasFloats = lanesOf(result.layout).some(({ scalar }) => isFloat(scalar));
  const firstNan = index !== undefined && (
    <button
      type="button"
      className="link"
      title={`First NaN: ${positionText(index, result.shape)}`}
      aria-label={`Show first NaN: ${positionText(index, result.shape)}`}
      onClick={() => update({ viewer: 'table', cursor: { index, lane: 0 }, scroll: undefined })}
    >
      show first
    </button>
  );
  const origin = (isNan: boolean) =>
    state.contents === 'after' && (
      <button
        type="button"
        className="link"
        title="Debug the work-item and line that first made one"
        aria-label={`Find the origin of the ${isNan ? 'NaN' : 'infinity'}`}
        onClick={() => debugNonFinite(numbers.buffer, isNan ? index : undefined, isNan)}
      >
        origin
      </button>
    );
  return (
    <div className="buffer-figures" role="group" aria-label="Figures" tabIndex={0}>
      {result.comparison && <Verdict comparison={result.comparison} shape={result.shape} />}
      {!!result.guesses?.length && <Guesses guesses={result.guesses} />}
      <CellActions shown={shown} />
      <div role="group" aria-label="Summary">
        <dl>
          <Line label="Min" value={summary?.min} />
          <Line label="Max" value={summary?.max} />
          <Line label="Mean" value={summary?.mean === undefined ? undefined : shortText(summary.mean)} />
          {hasFloats && (
            <>
              <Line
                label={
                  <>
                    NaN {firstNan} {nanCount > 0 && state.contents === 'after' && <>· {origin(true)}</>}
                  </>
                }
                value={summary && formatCount(nanCount)}
                tone={nanCount > 0 ? 'warning' : undefined}
              />
              <Line
                label={<>Infinite {infinityCount > 0 && origin(false)}</>}
                value={summary && formatCount(infinityCount)}
                tone={infinityCount > 0 ? 'warning' : undefined}
              />
            </>
          )}
        </dl>
      </div>
    </div>
  );
}
