import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Bundle } from '../../../core/bundle/bundle';
import { toCudaModule } from '../../../core/counters/cuda-ptx';
import { checkLaunchable, type CudaRun, measuredLaunches, toCudaCommands } from '../../../core/counters/cuda-run';
import { holderOf, outputsOf } from '../../../core/measure/outputs';
import { notNvidia, settingsOfBuild } from '../../../core/nvidia/assembler';
import { renamePtxFiles } from '../../../core/nvidia/ptx-text';
import { Refusal } from '../../../core/outcome';
import { fileName } from '../../../core/pad/names';
import type { Plan } from '../../../core/plan/plan';
import { kernelsOf } from '../../../core/run/kernel-code';
import { own } from '../../../core/text';
import type { StagedRun } from '../../common/protocol/counters';
import { dispose } from '../../opencl/owned';
import { ChunkFile } from '../measure/chunk-files';
import { saveReference } from '../measure/reference';
import { Runs } from '../measure/runs';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import { DeviceBuffers } from '../run/device-buffers';
import { findOverruns } from '../run/execute';
import { findGroupSizes } from './group-sizes';

/** Where the launcher puts its own version of an output that OpenCL left at this path. */
export const cudaOutputPath = (referencePath: string) => referencePath.replace(/\.bin$/, '-cuda.bin');

function writeText(path: string, text: string): string {
  using file = new ChunkFile(path, 'write');
  file.write(Buffer.from(text));
  return path;
}

/** ncu reads the sources that the PTX names, and a bundle's paths are only names. */
function withCopiedSources(ptx: string, { texts }: Bundle, folder: string) {
  const sources: StagedRun['sources'] = [];
  const renamed = renamePtxFiles(ptx, (path, number) => {
    const text = own(texts, path);
    const place = join(folder, `source-${number}`);
    const copy = join(place, fileName(path).replace(/[^\w.-]/g, '_') || 'built-in');
    if (text === undefined) return copy;
    mkdirSync(place, { recursive: true });
    sources.push([writeText(copy, text), path]);
    return copy;
  });
  return { ptx: renamed, sources };
}

async function saveInitialData({ buffers }: Plan, deviceBuffers: DeviceBuffers, folder: string) {
  const saved: CudaRun['buffers'] = [];
  for (const { name, sizeBytes, init } of buffers) {
    const initialPath = init.kind === 'zeros' ? undefined : join(folder, `initial-${saved.length}.bin`);
    saved.push({ name, sizeBytes, initialPath });
    if (initialPath === undefined) continue;
    const held = deviceBuffers.get(name);
    for (const { events } of await held.reset(false)) dispose(...events);
    using file = new ChunkFile(initialPath, 'write');
    await deviceBuffers.ops.transfers.download(held.current, (chunk) => file.write(chunk));
  }
  return saved;
}

/** Runs the plan under OpenCL, and fills `folder` with its outputs and with all that the launcher needs. */
export async function stageCudaRun(
  prepared: Prepared,
  { session, builder }: OpenDevice,
  folder: string,
  onRun: () => void,
): Promise<StagedRun> {
  const { project, built } = prepared;
  const plan = launchable(prepared);
  const { nvidia } = built.report;
  if (!nvidia) throw Refusal.of(notNvidia());
  checkLaunchable(plan);
  const outputs = outputsOf(plan);
  if (outputs.length === 0)
    throw new Refusal(
      'The run has no output that could confirm the counters. Have it write to a buffer that is not "scratch".',
      { status: 'unavailable' },
    );
  const linked = project.binary === undefined ? await builder.linePtx(project) : nvidia.ptx;
  const { ptx, sources } = withCopiedSources(linked, project.bundle, folder);
  const module = toCudaModule(ptx, [...kernelsOf(plan)]);
  const groupSizeOf = await findGroupSizes(plan, { ptx: nvidia.ptx, flags: built.flags }, session);
  const commands = toCudaCommands(plan, module, groupSizeOf);

  onRun();
  // Buffers of its own leave the last run's results where the window is reading them.
  using deviceBuffers = new DeviceBuffers(session);
  await deviceBuffers.allocate(plan);
  const buffers = await saveInitialData(plan, deviceBuffers, folder);
  await new Runs(plan, [], built, deviceBuffers).fromScratch();
  const [overrun] = await findOverruns(plan, deviceBuffers);
  if (overrun) throw new Refusal(overrun.message, { status: 'findings' });
  const reference = await saveReference(plan, deviceBuffers, { folder });

  const pathOf = (name: string) => reference.outputs.find(({ buffer }) => buffer === name)?.path ?? '';
  const deviceUuid = session.device.info.CL_DEVICE_UUID_KHR;
  const run: CudaRun = {
    deviceUuid: typeof deviceUuid === 'string' ? deviceUuid : undefined,
    ptxPath: writeText(join(folder, 'program.ptx'), module.ptx),
    assembler: settingsOfBuild(nvidia.arch, built.report),
    buffers,
    commands,
    outputs: outputs.map((output) => ({ name: holderOf(plan, output), path: cudaOutputPath(pathOf(output.name)) })),
    failurePath: join(folder, 'failure.json'),
  };
  const steps = [...measuredLaunches(plan)].map(([step, launches]) => ({
    kernel: step.kernel,
    global: step.global,
    local: groupSizeOf(step),
    launches,
    openClRegisters: built.report.kernels.find(({ name }) => name === step.kernel)?.resources?.registers,
  }));
  const runPath = writeText(join(folder, 'run.json'), JSON.stringify(run));
  return { runPath, failurePath: run.failurePath, steps, sources, reference };
}
