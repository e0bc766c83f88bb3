import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type AssemblerSettings, ptxasOptions } from '../../../core/nvidia/assembler';
import { spillAddresses } from '../../../core/nvidia/cubin';
import { ptxFiles, renamePtxFiles } from '../../../core/nvidia/ptx-text';
import { annotateSass } from '../../../core/nvidia/sass';
import { hasOutsideFunctions, unresolvedCalls } from '../../../core/nvidia/unresolved';
import { Refusal } from '../../../core/outcome';
import { inScratchFolder, runTool } from '../../common/process/tools';
import type { Toolchain } from './toolchain';

export interface Assembled {
  options: string[];
  log: string;
  /** Missing when ptxas refused the PTX. */
  cubin?: Uint8Array;
}

export function assemble(
  tools: Toolchain,
  ptx: string,
  settings: AssemblerSettings,
  signal: AbortSignal,
): Promise<Assembled> {
  const options = [
    '--verbose',
    ...ptxasOptions(settings),
    ...(/^\s*\.loc\s/m.test(ptx) ? ['--generate-line-info'] : []),
    // Unlike --compile-only, this leaves each kernel that calls none of them as it would be on its own.
    ...(hasOutsideFunctions(ptx) ? ['--extensible-whole-program'] : []),
  ];
  return inScratchFolder(async (folder) => {
    await writeFile(join(folder, 'program.ptx'), ptx);
    const args = [...options, 'program.ptx', '--output-file=program.cubin'];
    const { succeeded, stdout, stderr } = await runTool(tools.path('ptxas'), args, { folder, signal });
    return {
      options,
      log: stdout + stderr,
      cubin: succeeded ? await readFile(join(folder, 'program.cubin')) : undefined,
    };
  });
}

export async function cubinOf(tools: Toolchain, ptx: string, settings: AssemblerSettings, signal: AbortSignal) {
  const { cubin, log } = await assemble(tools, ptx, settings, signal);
  if (cubin) return cubin;
  const isTooOld = /Unsupported \.version|not defined for option 'gpu-name'/.test(log);
  const reason = /(?:error|fatal)\s*: (.*)/.exec(log)?.[1] ?? log.trim();
  throw new Refusal(
    `ptxas refused the PTX: ${reason}.${isTooOld ? ' Install a CUDA toolkit that matches the driver and the GPU.' : ''}`,
    { status: isTooOld ? 'unavailable' : 'build-failed' },
  );
}

/** The listing, with live registers, spills, and source lines if the PTX has them. */
export async function disassemble(tools: Toolchain, ptx: string, settings: AssemblerSettings, signal: AbortSignal) {
  const nvdisasm = tools.path('nvdisasm');
  // nvdisasm prints a path without escaping it, so the files travel under plain names.
  const alias = (number: number) => `source${number}`;
  const files = new Map([...ptxFiles(ptx)].map(([number, path]) => [alias(number), path]));
  const aliased = renamePtxFiles(ptx, (_, number) => alias(number));
  const cubin = await cubinOf(tools, aliased, settings, signal);
  return inScratchFolder(async (folder) => {
    await writeFile(join(folder, 'program.cubin'), cubin);
    const print = (...options: string[]) =>
      runTool(nvdisasm, ['--print-code', ...options, 'program.cubin'], { folder, signal });
    const [listing, lifeRanges] = await Promise.all([
      print('--print-line-info-inline'),
      print('--print-life-ranges', '--life-range-mode', 'count'),
    ]);
    if (!listing.succeeded)
      throw new Refusal(`${listing.stderr.trim()}. Install an nvdisasm that is as new as ptxas.`, {
        status: 'unavailable',
      });
    return annotateSass({
      listing: listing.stdout,
      lifeRanges: lifeRanges.stdout,
      spills: spillAddresses(cubin),
      files,
      unresolved: Object.keys(unresolvedCalls(ptx)),
    });
  });
}
