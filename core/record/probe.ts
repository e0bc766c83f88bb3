import type { Expression } from '../source/ast';
import type { Rewriter } from './rewriter';
import type { Operation, Site, Space } from './table';

/** One question to `clpad_access`. Sizes and addresses are OpenCL C. */
export interface Probe {
  ref: string;
  address: string;
  size: string | number;
  alignment: string | number;
  skip?: string | number;
  bytes?: string | number;
  /** A private pointer to what is written. */
  value?: string;
}

const operationNames: Record<Operation, string> = { read: 'CLPAD_READ', write: 'CLPAD_WRITE', atomic: 'CLPAD_ATOMIC' };

export type Access = NonNullable<Site['access']>;

export interface AccessSite {
  number: number;
  operation: string;
  space?: Space;
}

export function accessSite(out: Rewriter, node: Expression, access: Omit<Access, 'node'>): AccessSite {
  const number = out.site('access', node, { ...access, node });
  return { number, operation: operationNames[access.operation], space: access.space };
}

/** An expression that says whether the access may go ahead. */
export function probeText({ number, operation, space }: AccessSite, probe: Probe): string {
  const { ref, address, size, alignment, skip = 0, bytes = size, value = 0 } = probe;
  const args = [number, operation, ref, address, size, alignment, skip, bytes, value];
  return `${space ? 'clpad_access' : 'clpad_access_private'}(clpad, ${args.join(', ')})`;
}
