import type { bufferCalls, BufferNumbers, BufferView } from '../../../core/contract/buffers';
import { paintCells } from '../../../core/data/colour';
import { withLastAsLanes } from '../../../core/data/columns';
import { attempt } from '../../../core/outcome';
import type { WorkerApi } from '../../common/protocol/worker';
import type { BufferOps, TypedBuffer } from './buffer-ops';

export type WithBuffer = <T>(view: BufferView, read: (target: TypedBuffer, ops: BufferOps) => Promise<T>) => Promise<T>;

export function bufferReads(withBuffer: WithBuffer): Pick<WorkerApi, keyof typeof bufferCalls | 'emitBuffer'> {
  function answer<T extends object>(
    { runId, buffer, view, minus }: BufferNumbers,
    read: (ops: BufferOps, target: TypedBuffer, minus?: TypedBuffer) => Promise<T>,
  ) {
    return attempt(() =>
      withBuffer({ runId, buffer, view }, (target, ops) =>
        minus ? withBuffer({ runId, buffer, view: minus }, (other) => read(ops, target, other)) : read(ops, target),
      ),
    );
  }

  return {
    readPage: ({ start, count, rows = 1, pitch = count, ...view }) =>
      answer(view, async (ops, target) => {
        if (pitch === count) return { bytes: await ops.page(target, start, count * rows) };
        const pages: Uint8Array[] = [];
        for (let row = 0; row < rows; row++) pages.push(await ops.page(target, start + row * pitch, count));
        return { bytes: new Uint8Array(Buffer.concat(pages)) };
      }),
    readSummary: (input) =>
      answer(input, async (ops, target, minus) => ({
        summary: await ops.summarize(target, { lane: input.lane, minus }),
      })),
    readHistogram: ({ low, high, bins, lane, ...numbers }) =>
      answer(numbers, async (ops, target, minus) => ({
        histogram: await ops.histogram(target, low, high, bins, { lane, minus }),
      })),
    readCells: ({ grid, lanes, ...numbers }) =>
      answer(numbers, async (ops, target, minus) => ({ planes: await ops.cells(target, grid, lanes, minus) })),
    readTile: ({ grid, lanes, channels, scale, ...numbers }) =>
      answer(numbers, async (ops, target, minus) => {
        const planes = await ops.cells(
          withLastAsLanes(target, channels),
          grid,
          lanes,
          minus && withLastAsLanes(minus, channels),
        );
        return { pixels: paintCells(planes, grid, scale) };
      }),
    findMismatch: ({ tolerance, start, ...view }) =>
      answer({ ...view, minus: 'expected' }, async (ops, got, wanted = got) => ({
        index: await ops.findMismatch(got, wanted, tolerance, start),
      })),
    emitBuffer: ({ path, format, ...view }) =>
      answer(view, async (ops, target) => {
        const { exportBuffer } = await import('./export');
        await exportBuffer(target, ops.transfers, path, format);
        return {};
      }),
  };
}
