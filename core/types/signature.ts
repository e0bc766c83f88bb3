import type { ClType } from './cl-type';

export const imageKinds = ['image1d_t', 'image1d_array_t', 'image2d_t', 'image2d_array_t', 'image3d_t'] as const;
export type ImageKind = (typeof imageKinds)[number];

export type Access = 'read' | 'write' | 'readWrite';

export type KernelArg = {
  name: string;
  /** As the source spells it, typedefs unresolved: `float*`, `Ray`. */
  type: string;
} & (
  | { kind: 'value'; valueType: ClType }
  /** `element` is missing for a `void` pointer. */
  | { kind: 'buffer'; space: 'global' | 'constant'; isConst: boolean; element?: ClType }
  | { kind: 'local'; element?: ClType }
  | { kind: 'image'; imageKind: ImageKind; access: Access }
  | { kind: 'sampler' }
  | { kind: 'unsupported'; reason: string }
);

/** What ptxas reports for one kernel. `localBytes` is OpenCL's `local`, NVIDIA's smem. */
export interface KernelResources {
  registers: number;
  localBytes: number;
  stackBytes: number;
  spillStoreBytes: number;
  spillLoadBytes: number;
  constantBytes: number;
  barriers: number;
}

/** A built kernel, as one device sees it. */
export interface KernelInfo {
  name: string;
  args: KernelArg[];
  requiredGroupSize?: [number, number, number];
  /** The largest work-group that can launch. */
  maxGroupSize: number;
  /** Local memory that the kernel declares itself, without its `local` arguments. */
  staticLocalBytes: number;
  resources?: KernelResources;
}
