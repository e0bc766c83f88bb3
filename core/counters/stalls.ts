import { own } from '../text';

export interface StallWords {
  /** What the warp was doing, to follow "The warp was". */
  state: string;
  /** What shortens the wait, where the kernel's author can. */
  remedy?: string;
}

const words: Record<string, StallWords> = {
  long_sb: {
    state: 'waiting for global memory',
    remedy: 'Have neighbouring items read neighbouring addresses, reuse what was read, or read more before using it.',
  },
  lg: {
    state: 'queuing for global memory',
    remedy: 'Make fewer, wider accesses, with neighbouring items at neighbouring addresses. Spills queue here too.',
  },
  short_sb: {
    state: 'waiting for local memory, an id or a special function',
    remedy: 'Remove any bank conflicts, keep values in private variables, or give each item more work.',
  },
  mio: {
    state: 'queuing for local memory, an id or a special function',
    remedy: 'Remove any bank conflicts, or make fewer, wider accesses to local memory.',
  },
  barrier: {
    state: 'waiting at a barrier',
    remedy: 'Even out the work before the barrier, use fewer barriers, or try smaller groups.',
  },
  membar: { state: 'waiting at a memory fence', remedy: 'Use fewer fences, or fence only local memory.' },
  drain: {
    state: 'waiting for its last writes',
    remedy: 'Have neighbouring items write neighbouring addresses.',
  },
  math: {
    state: 'queuing for an arithmetic unit',
    remedy: 'Do less of that arithmetic, or use a cheaper type. Doubles are often the cause.',
  },
  wait: {
    state: 'waiting for the previous result',
    remedy: 'Give each item independent work, such as several sums at once.',
  },
  tex: { state: 'queuing for the texture unit', remedy: 'On many GPUs doubles and conversions pass through it too.' },
  branch_resolving: { state: 'waiting for a branch', remedy: 'Unroll short loops, and branch less.' },
  no_inst: {
    state: 'waiting for its next instruction',
    remedy: 'Unroll less. In a very short launch this is only the cost of starting.',
  },
  imc: {
    state: 'waiting for arguments or constants',
    remedy: 'In a very short launch this is only the cost of starting. Try a larger one.',
  },
  gmma: { state: 'waiting for the tensor cores' },
  dispatch: { state: 'waiting to be dispatched' },
  sleep: { state: 'sleeping' },
  misc: { state: 'waiting for another reason' },
  not_selected: { state: 'ready, while another warp ran' },
  selected: { state: 'running' },
};

/** A reason that a newer GPU adds keeps Nsight Compute's name. */
export const wordsForStall = (reason: string): StallWords =>
  own(words, reason) ?? { state: `stalled (${reason.replaceAll('_', ' ')})` };
