import type { CountedWork } from '../profile/result';
import type { BenchStep } from './report';
import type { Amount } from './roofline';

const isDeclared = (amount?: Amount) => amount?.estimated === false;

export const needsCounting = ({ bytes, flops, isWorkRemoved }: BenchStep) =>
  !isWorkRemoved && !(isDeclared(bytes) && isDeclared(flops));

/** What the pad declares stays. */
export function withCountedWork(step: BenchStep, work: CountedWork | undefined): BenchStep {
  if (!work || !needsCounting(step)) return step;
  const counted = (amount: number) => (amount > 0 ? { amount, estimated: false, counted: true } : undefined);
  const flops = isDeclared(step.flops) ? step.flops : counted(work.flops);
  return {
    ...step,
    bytes: isDeclared(step.bytes) ? step.bytes : counted(work.bytes),
    flops,
    integerOps: flops?.amount ? undefined : counted(work.integerOps),
  };
}
