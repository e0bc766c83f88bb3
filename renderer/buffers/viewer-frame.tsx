import type { ReactNode } from 'react';
import type { Failure } from '../../core/outcome';
import { Empty } from '../ui';
import type { Summarised } from './reads';
import type { Shown } from './store';

export interface ViewerProps {
  shown: Shown;
  summarised: Summarised;
}

interface ViewerFrameProps {
  read: { last?: unknown; failure?: Failure };
  /** What is under the pointer or the cursor. */
  readout?: string;
  /** What is wrong with something typed into the controls. It takes the readout's place. */
  problem?: string;
  controls?: ReactNode;
  children: ReactNode;
}

/** A viewer, with its own strip below. An overtaken read keeps the old picture: the next run is on its way. */
export function ViewerFrame({ read: { last, failure }, readout, problem, controls, children }: ViewerFrameProps) {
  const isGone = failure?.status === 'cancelled';
  return (
    <>
      <div className="viewer fill">
        {children}
        {failure && !(isGone && last) && (
          <div className={isGone ? 'viewer-cover is-late' : 'viewer-cover'}>
            <Empty title={isGone ? 'This run’s data is gone' : 'Cannot read the buffer'}>
              {isGone ? 'Run again to see it.' : failure.message}
            </Empty>
          </div>
        )}
      </div>
      <div className="viewer-strip row">
        <output className="grow truncate mono" aria-label="Value" aria-live="off" title={problem ?? readout}>
          {problem ? (
            <span className="toned tone-danger" role="alert">
              {problem}
            </span>
          ) : (
            readout
          )}
        </output>
        {controls}
      </div>
    </>
  );
}
