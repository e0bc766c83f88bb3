import { create } from 'zustand';
import { isBuildingOrRunning } from '../../core/session/state';
import { noticeableMs } from '../ui/hooks';
import { useSession } from './store';

/** The session, less the middle of a quick build or rerun. What follows it neither blinks nor renders for one. */
export const useSettledSession = create(() => useSession.getState());

let timer: ReturnType<typeof setTimeout> | undefined;

function publish(): void {
  clearTimeout(timer);
  timer = undefined;
  useSettledSession.setState(useSession.getState(), true);
}

useSession.subscribe((session) => {
  const isQuickSoFar = isBuildingOrRunning(session) && !useSettledSession.getState().busy;
  if (isQuickSoFar) timer ??= setTimeout(publish, noticeableMs);
  else publish();
});
