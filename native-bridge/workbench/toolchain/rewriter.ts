import { readFile, writeFile } from 'node:fs/promises';
import { repairClangPtx, withoutLineInformation } from '../../../core/nvidia/clang-ptx';
import { type InlineChains, restoreInlining, tagInlinedLocations } from '../../../core/nvidia/llvm-inlining';
import { type DeclaredKernel, kernelsInIr } from '../../../core/nvidia/llvm-kernels';
import { annotateSass } from '../../../core/nvidia/sass';

/** The passes over one program's text, between the tools. Their time grows with the program. */
export function createRewriter() {
  let chains: InlineChains = new Map();
  let kernels: DeclaredKernel[] = [];
  return {
    /** Makes a file of IR ready for clang's back end, in place. */
    async prepareIr(path: string): Promise<void> {
      const tagged = tagInlinedLocations(await readFile(path, 'utf8'));
      chains = tagged.chains;
      kernels = kernelsInIr(tagged.ir);
      await writeFile(path, tagged.ir);
    },

    /** Reads the PTX that came of that IR. */
    async finishPtx(path: string) {
      const { ptx, missingBuiltIns } = repairClangPtx(await readFile(path, 'utf8'), kernels);
      const linkedPtx = restoreInlining(ptx, chains);
      return { linkedPtx, ptx: withoutLineInformation(linkedPtx), kernels, missingBuiltIns };
    },

    annotateSass: async (parts: Parameters<typeof annotateSass>[0]) => annotateSass(parts),
  };
}

export type Rewriter = ReturnType<typeof createRewriter>;
