import { type Advice, adviceFor } from '../../../core/nvidia/advice';
import { parsePtx } from '../../../core/nvidia/ptx';
import { parseSass } from '../../../core/nvidia/sass';
import { own, splitLines } from '../../../core/text';
import type { AdviceRequest } from '../../common/protocol/toolchain';

export function advise({ kernels, ptx, sass, texts }: AdviceRequest): Advice[] {
  const lines = new Map<string, string[]>();
  return adviceFor({
    kernels,
    ptx: parsePtx(ptx),
    sass: sass === undefined ? undefined : parseSass(sass),
    lineText({ file, line }) {
      if (!lines.has(file)) lines.set(file, splitLines(own(texts, file) ?? ''));
      return lines.get(file)?.[line - 1];
    },
  });
}
