import type { EmittedProgram, ProgramFormat } from '../../../core/contract/workbench';
import { type Json, Refusal } from '../../../core/outcome';
import { writeSignatures } from '../../../core/types/saved-signature';
import { identityOf, notYetLoaded } from '../build/binaries';
import type { OpenDevice } from '../open-device';
import type { Prepared } from '../prepare';
import { launchSettings } from './saved-launches';

export async function emitProgram(
  opened: OpenDevice,
  prepared: Prepared,
  format: ProgramFormat,
): Promise<EmittedProgram> {
  const { project, built } = prepared;
  const builtFor = identityOf(opened.session);
  const ptx = built.report.nvidia?.ptx;
  const noPtx = `Only NVIDIA's driver makes PTX, and ${builtFor.device} is on ${builtFor.platform}`;
  if (format === 'ptx' && ptx === undefined) {
    throw new Refusal(`${noPtx}. Save its binary instead, or build for an offline NVIDIA target (--target sm_90).`);
  }
  if (!built.program && project.binary !== undefined) throw Refusal.of(built.withheld ?? notYetLoaded);
  if (format === 'library') return { contents: await opened.builder.library(project), format, facts: { builtFor } };
  const defines = Object.keys(project.defines).length > 0 ? project.defines : undefined;
  return {
    // Where linking waits for a run, the code is saved unlinked, and is linked when it is loaded.
    contents: ptx ?? (await (built.program?.binary() ?? opened.builder.library(project))),
    format: ptx === undefined ? format : 'ptx',
    facts: { builtFor, defines, signatures: writeSignatures(built.report.kernels) as Json[] },
    launches: await launchSettings(prepared, opened.session.traits),
    note: ptx === undefined ? `${noPtx}, so this is that driver's own binary.` : undefined,
  };
}
