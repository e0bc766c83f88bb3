import type { CheckReport } from '../check/result';
import type { Job } from '../contract/job';
import type { WorkbenchEvent } from '../contract/workbench';
import type { ProfileReport, WarpWidth } from '../profile/result';
import type { Report } from '../run/report';
import type { SessionEvent } from './reducer';
import type { Session } from './state';
import type { Answer } from './subject';

/** All that the session's logic reaches of the window. Tests give it their own. */
export interface Surroundings {
  getSession(this: void): Session;
  dispatch(this: void, event: SessionEvent): void;
  subscribe(this: void, listener: (session: Session, before: Session) => void): void;
  workbench: {
    build(job: Job): Promise<Report>;
    run(job: Job): Promise<Report>;
    check(request: { job: Job; full?: boolean }): Promise<CheckReport>;
    profile(request: { job: Job; full?: boolean; warpWidth: WarpWidth }): Promise<ProfileReport>;
    readyProfile(request: { job: Job }): Promise<unknown>;
    identify(job: Job): Promise<Answer & Pick<Report, 'files'>>;
    stop(): Promise<void>;
  };
  onWorkbenchEvent(this: void, listener: (event: WorkbenchEvent) => void): void;
  unsavedTexts(this: void): Record<string, string>;
  settings(this: void): {
    live: boolean;
    liveCheck: boolean;
    liveProfile: boolean;
    warpWidth: WarpWidth;
    timeoutSeconds: number;
  };
}

/** The open program as it is now, unsaved edits included. */
export function jobOf({ getSession, unsavedTexts, settings }: Surroundings): Job | undefined {
  const { file, device, target } = getSession();
  if (file === undefined) return undefined;
  return {
    file,
    unsaved: unsavedTexts(),
    overrides: target,
    device: device && String(device.index),
    timeoutSeconds: settings().timeoutSeconds,
  };
}
