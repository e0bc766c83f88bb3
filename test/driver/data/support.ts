import { afterAll } from 'vitest';
import { planData } from '../../../core/data/source';
import { emptyScope } from '../../../core/expr/evaluate';
import type { PadData } from '../../../core/pad/schema';
import { type ClType, elementCount } from '../../../core/types/cl-type';
import { BufferOps, type TypedBuffer } from '../../../native-bridge/worker/data/buffer-ops';
import { loadOpenCl } from '../../../native-bridge/opencl/api';
import { listDevices } from '../../../native-bridge/opencl/device';
import { dispose, Owner } from '../../../native-bridge/opencl/owned';
import { DeviceSession } from '../../../native-bridge/opencl/session';
import { particle, typeOf } from '../../unit/data/support';

export { particle, typeOf };

/** The best device, with one `BufferOps` that never uses helper kernels and one that always does. */
export function openDevice() {
  loadOpenCl();
  const owner = new Owner();
  const sessions = listDevices().map((device) => owner.own(new DeviceSession(device)));
  const session = sessions.find(({ type }) => type === 'GPU') ?? sessions[0]!;
  const host = owner.own(new BufferOps(session, { toBuild: Infinity, onceBuilt: Infinity }));
  const device = owner.own(new BufferOps(session, { toBuild: 0, onceBuilt: 0 }));
  afterAll(() => dispose(owner));

  async function make(type: string | ClType, shape: number[], data?: PadData, ops = host) {
    const layout = { type: typeOf(type), shape };
    const source = planData(data, layout, { scope: emptyScope, resolvePath: (path) => path });
    const memory = owner.own(session.createBuffer(elementCount(shape) * layout.type.sizeBytes));
    dispose(session.queue.fill(memory, Uint8Array.of(0xab)));
    const buffer = { name: 'data', memory, ...layout };
    const events = await ops.fill(buffer, source);
    dispose(...events.map(({ event }) => event));
    return { ...buffer, kinds: events.map(({ kind }) => kind) };
  }

  const bytesOf = async (buffer: TypedBuffer) => Buffer.from(await host.page(buffer, 0, Infinity));

  return { session, host, device, make, bytesOf };
}
