import type { CheckRequest } from '../../core/session/check';
import { checkNow, isOccupied, revealPosition, showPanel, useRunSettings, useSession } from '../api';

export async function runCheck(request: CheckRequest = {}): Promise<void> {
  showPanel('check');
  const report = await checkNow(request);
  // Findings bring Problems forward, which says less about them.
  if (report && report.status !== 'cancelled') showPanel('check');
}

/** Goes to the first finding as soon as there is one. */
export async function findLine(): Promise<void> {
  let hasGone = false;
  await runCheck({
    onAnswer({ run }) {
      const located = run?.findings.filter(({ file }) => file) ?? [];
      const { file, line, column } = located.find(({ kind }) => kind === 'out-of-bounds') ?? located[0] ?? {};
      if (file && !hasGone) void revealPosition({ file, line, column });
      hasGone ||= file !== undefined;
    },
  });
}

export const keepsChecking = ({ live, liveCheck } = useRunSettings.getState()) => live && liveCheck;

/** Switching it on checks at once, which also lets edits run the program. */
export async function setLiveCheck(isOn: boolean): Promise<void> {
  useRunSettings.setState({ liveCheck: isOn, ...(isOn && { live: true }) });
  if (isOn && !isOccupied(useSession.getState())) await runCheck();
}
