// Says where NVIDIA's PTX does not have an access as the source has it.
import { type Listing, linesOf } from '../nvidia/listing';
import type { Operation } from '../record/table';
import type { AccessProfile, StepProfile } from './result';
import { onLine } from './words';

const operations: Record<string, Operation> = { ld: 'read', ldu: 'read', st: 'write', atom: 'atomic', red: 'atomic' };

function bytesOf(opcode: string): number {
  const [, lanes = 1, bits = 32] = /(?:\.v(\d))?\.[bsuf](\d+)$/.exec(opcode) ?? [];
  return (Number(lanes) * Number(bits)) / 8;
}

export function withCompilerChanges(step: StepProfile, listing: Listing): StepProfile {
  const instructions = linesOf(listing, step.kernel).flatMap(({ operation, origins: [origin] = [] }) => {
    const { opcode = '', category } = operation ?? {};
    const kind = operations[opcode.split('.')[0] ?? ''];
    const isGeneric = !/\.(global|shared|const|local|param)/.test(opcode);
    return kind && origin && !opcode.includes('.param')
      ? { ...origin, kind, category, isGeneric, bytes: bytesOf(opcode) }
      : [];
  });
  if (instructions.length === 0) return step;
  const changeOf = ({ space, operation, ...place }: AccessProfile) => {
    const written = onLine(step.accesses, place).filter((each) => each.space === space && each.operation === operation);
    const compiled = onLine(instructions, place).filter(
      ({ kind, category, isGeneric }) => kind === operation && (isGeneric || category === space),
    );
    if (compiled.length === 0) return 'moved or removed';
    if (compiled.some(({ bytes }) => written.every(({ pieceBytes }) => bytes > pieceBytes))) return 'made wider';
    return compiled.length < written.length ? 'merged or moved' : undefined;
  };
  return { ...step, accesses: step.accesses.map((access) => ({ ...access, compiled: changeOf(access) })) };
}
