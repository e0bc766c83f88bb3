import { assemblerFlags } from '../../../core/build/options';
import { cleanPtx } from '../../../core/nvidia/ptx-text';
import { parsePtxasLog, ptxasLines } from '../../../core/nvidia/ptxas-log';
import { Recent } from '../../../core/recent';
import { dispose } from '../../opencl/owned';
import type { Program } from '../../opencl/program';
import { digest } from '../../common/program/digest';
import type { Compiler } from './compiler';

const reports = new Recent<string, string>(64);

/**
 * The program's PTX, and the ptxas report where the log lacks it. The driver leaves the report out when its cache
 * holds the same PTX; a comment that it has never seen makes it assemble again.
 */
export async function nvidiaReport(compiler: Compiler, program: Program, log: string, flags: readonly string[]) {
  const ptx = cleanPtx(await program.binary());
  const key = digest(ptx, ...assemblerFlags(flags));
  if (parsePtxasLog(log).size > 0 || !ptx.includes('.entry')) {
    reports.set(key, ptxasLines(log).join('\n'));
    return { ptx, missingLog: '' };
  }
  const assemble = async () => {
    const again = await compiler.load(
      Buffer.from(`${ptx}\n${compiler.quirks.logSuffix()}\n\0`),
      assemblerFlags(flags),
      '',
    );
    dispose(again.program);
    return ptxasLines(again.stages[0]?.log ?? '').join('\n');
  };
  return { ptx, missingLog: reports.get(key) ?? reports.set(key, await assemble()) };
}
