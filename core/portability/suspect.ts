import type { Position } from '../outcome';

/** Something that OpenCL leaves undefined, if it happens. */
export interface Suspect {
  position: Position;
  message: string;
  /** It does happen in this launch. */
  isCertain: boolean;
  isMissedBarrier?: boolean;
  buffer?: string;
}
