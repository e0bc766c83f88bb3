import { useEffect, useRef, useState } from 'react';
import type { BufferNumbers } from '../../core/contract/buffers';
import type { Summary, Tolerance } from '../../core/data/results';
import type { Pages } from '../../core/data/view/table';
import type { Failure, Outcome } from '../../core/outcome';
import { workbench } from '../api';
import type { Shown } from './store';

export interface Read<Input, Result> {
  /** The last answer, with the input that it answers. It stays until the next one, so that nothing flickers. */
  last?: Result & { input: Input };
  failure?: Failure;
}

/** Reads from the worker whenever the input changes: one read at a time, and then only the newest input. */
export function useRead<Input, Result extends object>(
  read: (input: Input) => Promise<Outcome<Result>>,
  input: Input | undefined,
): Read<Input, Result> {
  const [state, setState] = useState<Read<Input, Result>>({});
  const queue = useRef<{ busy: boolean; next?: string }>({ busy: false });
  const wanted = JSON.stringify(input) as string | undefined;

  useEffect(() => {
    const own = queue.current;
    async function drain() {
      for (own.busy = true; own.next !== undefined;) {
        const asked = JSON.parse(own.next) as Input;
        own.next = undefined;
        const outcome = await read(asked).catch((error: Error): Failure => ({
          status: 'crashed',
          message: error.message,
        }));
        if (outcome.status === 'ok') setState({ last: { ...outcome, input: asked } });
        else setState(({ last }) => ({ last, failure: outcome }));
      }
      own.busy = false;
    }
    own.next = wanted;
    if (!own.busy) void drain();
    return () => void (own.next = undefined);
  }, [read, wanted]);

  return state;
}

/** `workbench` makes its functions on demand, and a read must keep its identity. */
export const { readCells, readHistogram, readSummary, readTile } = workbench;

export interface PagesInput {
  numbers: BufferNumbers;
  place: { start: number; count: number; rows?: number; pitch?: number };
  /** Present when the values are to be checked. */
  tolerance?: Tolerance;
}

export function pagesInput({ numbers, result: { comparison } }: Shown, place: PagesInput['place']): PagesInput {
  const isChecked = numbers.view === 'after' && comparison?.passed === false;
  return { numbers, place, tolerance: isChecked ? comparison.tolerance : undefined };
}

export async function readPages<Input extends PagesInput>({
  numbers,
  place,
  tolerance,
}: Input): Promise<Outcome<Pages>> {
  const { minus: subtracted, ...view } = numbers;
  const page = (name: BufferNumbers['view']) => workbench.readPage({ ...view, ...place, view: name });
  const [shown, minus, expected] = await Promise.all([
    page(view.view),
    subtracted && page(subtracted),
    tolerance && page('expected'),
  ]);
  if (shown.status !== 'ok') return shown;
  if (minus && minus.status !== 'ok') return minus;
  if (expected && expected.status !== 'ok') return expected;
  return {
    status: 'ok',
    shown: shown.bytes,
    minus: minus?.bytes,
    expected: expected && tolerance && { bytes: expected.bytes, tolerance },
  };
}

/** The summary of the numbers on show, with the numbers that it covers. A run's report already holds the usual one. */
export type Summarised = Read<BufferNumbers & { lane?: number }, { summary: Summary }>;

export function useSummary({ result, numbers, state }: Shown): Summarised {
  const input = { ...numbers, lane: state.lane };
  const isReported = state.contents === 'after' && state.lane === undefined;
  const read = useRead(readSummary, isReported ? undefined : input);
  return isReported ? { last: { summary: result.summary, input } } : read;
}
