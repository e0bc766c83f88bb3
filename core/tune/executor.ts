import type { Failure, Outcome } from '../outcome';
import type { Finding } from '../run/report';
import type { TrialResources, TuneResult } from './report';
import type { Point } from './space';

/** One configuration on its way through a tune, or the untuned pad. */
export interface Variant {
  readonly result: TuneResult;
  /** Missing for an earlier tune's result, and for an untuned pad that is not one of the space. */
  readonly point?: Point;
  /** The pad as the user has it. */
  readonly isUntuned?: boolean;
  /** The worker that builds and runs it, counted from zero. */
  readonly worker: number;
  readonly samplesNs: number[];
}

/** What Check found. With no finding, it covered the whole launch. */
export interface Inspection {
  findings: Finding[];
}

/** Does the work that the scheduler asks for. A failure is a value, and Stop is one with the status `cancelled`. */
export interface Executor {
  /** Does nothing while the variant's worker still holds it. */
  build(variant: Variant): Promise<Outcome<{ resources?: TrialResources; workersThatFit: number }>>;
  /** Runs it, and compares its outputs with the pad's `expect`, and with the reference once there is one. */
  check(variant: Variant): Promise<Outcome>;
  /** Runs it and keeps its outputs. `unprovable` says why no comparison with them could fail. */
  makeReference(variant: Variant): Promise<Outcome<{ unprovable?: Failure }>>;
  /** Ends after `count` runs or `forMs`, whichever comes first, and after one run at least. */
  time(variant: Variant, count: number, forMs: number): Promise<Outcome<{ runsNs: number[] }>>;
  /** Runs Check on it. A failure says why the check was incomplete, and nothing about the variant. */
  inspect(variant: Variant): Promise<Outcome<Inspection>>;
  /** Equal for variants that launch the same code in the same way. */
  identify(variant: Variant): Promise<Outcome<{ identity: string }>>;
  /** Frees its build. */
  drop(variant: Variant): void;
}
