import { create } from 'zustand';
import type { SourceLine } from '../../core/nvidia/listing';
import type { Fix } from '../../core/outcome';
import type { Profile, StepProfile, WarpWidth } from '../../core/profile/result';
import type { RemedyTrial } from '../../core/profile/trial';
import { profiling } from '../../core/session/task';
import {
  applyFix,
  defineTask,
  isCurrent,
  isOccupied,
  profileNow,
  resultOf,
  runTask,
  setResult,
  showPanel,
  useRunSettings,
  useSession,
  workbench,
} from '../api';

interface ProfileView {
  step: number;
  /** With none, the most wasteful is shown. `access` is a place among the line's accesses. */
  chosen?: SourceLine & { access?: number };
  baseline?: StepProfile;
  /** The key of the remedy that is being tried. */
  trying?: string;
}

export const useProfileView = create<ProfileView>(() => ({ step: 0 }));

/** By each remedy's key. */
export const tryingRemedy = defineTask<{ trials: Record<string, RemedyTrial> }>('Trying the change');

export const keyOf = (fix: Fix) => JSON.stringify(fix);

export const stepIn = (profile: Profile | undefined, index: number) => profile?.steps[index] ?? profile?.steps[0];

export async function runProfile(request: { full?: boolean } = {}): Promise<void> {
  showPanel('profile');
  useProfileView.setState({ chosen: undefined });
  await profileNow(request);
}

export const keepsProfiling = ({ live, liveProfile } = useRunSettings.getState()) => live && liveProfile;

/** Switching it on profiles at once, which also lets edits run the program. */
export async function setLiveProfile(isOn: boolean): Promise<void> {
  useRunSettings.setState({ liveProfile: isOn, ...(isOn && { live: true }) });
  if (isOn && !isOccupied(useSession.getState())) await runProfile();
}

export async function setWarpWidth(warpWidth: WarpWidth): Promise<void> {
  useRunSettings.setState({ warpWidth });
  await profileNow();
}

export function clearProfile(): void {
  useRunSettings.setState({ liveProfile: false });
  setResult(profiling, undefined);
}

export function pinBaseline(isPinned: boolean): void {
  const { profile } = resultOf(useSession.getState(), profiling) ?? {};
  useProfileView.setState(({ step }) => ({ baseline: isPinned ? stepIn(profile, step) : undefined }));
}

export async function tryRemedy(fix: Fix): Promise<void> {
  const session = useSession.getState();
  const earlier = resultOf(session, tryingRemedy);
  const trials = (isCurrent(session, earlier) && earlier?.trials) || {};
  useProfileView.setState({ trying: keyOf(fix) });
  await runTask(tryingRemedy, {
    call: (job) => workbench.tryRemedy({ job, fix, warpWidth: useRunSettings.getState().warpWidth }),
    resultOf: (trial) => (trial.status === 'cancelled' ? undefined : { trials: { ...trials, [keyOf(fix)]: trial } }),
  });
}

/** The profile before it becomes the baseline, unless there is one. */
export async function acceptRemedy(fix: Fix): Promise<void> {
  if (!useProfileView.getState().baseline) pinBaseline(true);
  await applyFix(fix);
  await runProfile();
}
