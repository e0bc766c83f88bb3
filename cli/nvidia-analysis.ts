import type { Job } from '../core/contract/job';
import type { OfflineReport } from '../core/contract/nvidia';
import type { ProjectService } from '../core/contract/project';
import { limits } from '../core/limits';
import { type Advice, adviceFor } from '../core/nvidia/advice';
import { settingsOfBuild } from '../core/nvidia/assembler';
import { parsePtx } from '../core/nvidia/ptx';
import { parseSass } from '../core/nvidia/sass';
import { splitLines } from '../core/text';
import { isFile } from '../native-bridge/common/files/read';
import { textOnDisk } from '../native-bridge/project/bundle/disk';

/** Advice at its lines. Line information and SASS cost a build each, so they are fetched only when there is advice. */
export async function adviceOnBuild(
  workbench: ProjectService,
  job: Job,
  { build, linkedPtx }: OfflineReport,
): Promise<Advice[]> {
  if (!build?.nvidia) return [];
  const { kernels, nvidia } = build;
  const unplaced = adviceFor({ kernels, ptx: parsePtx(nvidia.ptx) });
  if (unplaced.length === 0) return [];
  const linked =
    linkedPtx === undefined ? await workbench.linkPtx({ job }) : ({ status: 'ok', ptx: linkedPtx } as const);
  if (linked.status !== 'ok') return unplaced;
  const { ptx } = linked;
  const spills = unplaced.some(({ kind }) => kind === 'spills');
  const listing = spills ? await workbench.disassemble({ ptx, ...settingsOfBuild(nvidia.arch, build) }) : undefined;
  return adviceFor({
    kernels,
    ptx: parsePtx(ptx),
    sass: listing?.status === 'ok' ? parseSass(listing.sass) : undefined,
    lineText: ({ file, line }) =>
      isFile(file) ? splitLines(textOnDisk(file, limits.sourceBytes).text)[line - 1] : undefined,
  });
}
