import { create } from 'zustand';
import { type Session, useSession } from '../api';

type Stream = 'printf' | 'driverOutput';

export const useChosenStream = create<Stream>(() => 'printf');

/** What arrived before a run was cut short, or else the last run's. */
export const outputOf = ({ report, lastRun }: Session) => report?.lastOutput ?? lastRun?.run;

/** The chosen stream, unless only the other has text. */
export const shownStream = (output: Partial<Record<Stream, string>>, chosen: Stream) =>
  output[chosen] ? chosen : output.printf ? 'printf' : 'driverOutput';

export function shownText(session = useSession.getState()): string {
  const output = outputOf(session);
  return output?.[shownStream(output, useChosenStream.getState())] ?? '';
}
