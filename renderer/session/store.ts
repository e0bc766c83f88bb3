import { create } from 'zustand';
import { defaultTimeoutSeconds } from '../../core/contract/job';
import type { WarpWidth } from '../../core/profile/result';
import { reduceSession, type SessionEvent } from '../../core/session/reducer';
import { emptySession, isDoing, isStale, resultOf, type Session } from '../../core/session/state';
import type { Subject } from '../../core/session/subject';
import type { Task } from '../../core/session/task';
import { createSetting } from '../host/settings';

const store = create(() => emptySession);

/** It changes only through `dispatch`. */
export const useSession: Omit<typeof store, 'setState'> & (<Part>(select: (session: Session) => Part) => Part) = store;

export const dispatch = (event: SessionEvent) => store.setState((session) => reduceSession(session, event), true);

export const useIsStale = (heldIn: (session: Session) => { subject: Subject } | undefined) =>
  useSession((session) => isStale(session, heldIn(session)));

/** What a task's panel shows. There is no result for a program, launch or device other than the one it came from. */
export function useTask<Result extends object>(task: Task<Result>) {
  return {
    result: useSession((session) => resultOf(session, task)),
    isStale: useIsStale((session) => resultOf(session, task)),
    isRunning: useSession((session) => isDoing(session, task)),
  };
}

interface RunSettings {
  live: boolean;
  /** Live follows each run with a check. */
  liveCheck: boolean;
  /** The same with a profile. */
  liveProfile: boolean;
  warpWidth: WarpWidth;
  timeoutSeconds: number;
  /** By name, because indices change when a driver is added. */
  device?: { name: string; platform: string; index: number };
}

export const useRunSettings = createSetting<RunSettings>('run', {
  live: true,
  liveCheck: false,
  liveProfile: false,
  warpWidth: 32,
  timeoutSeconds: defaultTimeoutSeconds,
});
