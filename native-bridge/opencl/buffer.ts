import type { Access } from '../../core/types/signature';
import { create, type Handle } from './api';
import type { Context } from './context';
import { sizeArray } from './native';
import { dispose, Owned, Owner } from './owned';
import { allocateHostPages } from './system';

export const accessFlags: Record<Access, number> = { readWrite: 1, write: 2, read: 4 };

const CL_MEM_USE_HOST_PTR = 8;
const CL_MEM_ALLOC_HOST_PTR = 16;
const CL_BUFFER_CREATE_TYPE_REGION = 0x1220;

/** `pinned` is host memory that a GPU reaches at full speed; `pages` is our own, for a CPU device. */
export type Placement = 'device' | 'pinned' | 'pages';

/** Release one only when no command that uses it is in flight: its pages may go with it. */
export class DeviceBuffer extends Owned<'memory'> {
  private constructor(
    handle: Handle<'memory'>,
    readonly sizeBytes: number,
    /** Where the contents are in this process, when they are in our own pages. */
    readonly hostAddress?: bigint,
    private readonly pages?: Disposable,
    /** Where a sub-buffer lies. */
    readonly within?: { parent: DeviceBuffer; offsetBytes: number },
  ) {
    super(handle, 'clReleaseMemObject');
  }

  static create(context: Context, sizeBytes: number, placement: Placement, access: Access = 'readWrite') {
    using owner = new Owner();
    const pages = placement === 'pages' ? allocateHostPages(sizeBytes) : undefined;
    if (pages) owner.own(pages);
    const flags =
      accessFlags[access] | (pages ? CL_MEM_USE_HOST_PTR : placement === 'pinned' ? CL_MEM_ALLOC_HOST_PTR : 0);
    const handle = create<'memory'>('clCreateBuffer', context.handle, flags, sizeBytes, pages?.address ?? null);
    return new DeviceBuffer(handle, sizeBytes, pages?.address, owner.move());
  }

  /** A sub-buffer. Release it before its parent. */
  slice(offsetBytes: number, sizeBytes: number, access: Access = 'readWrite'): DeviceBuffer {
    const region = sizeArray([offsetBytes, sizeBytes]);
    return new DeviceBuffer(
      create('clCreateSubBuffer', this.handle, accessFlags[access], CL_BUFFER_CREATE_TYPE_REGION, region),
      sizeBytes,
      this.hostAddress === undefined ? undefined : this.hostAddress + BigInt(offsetBytes),
      undefined,
      { parent: this, offsetBytes },
    );
  }

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    dispose(this.pages);
  }
}
