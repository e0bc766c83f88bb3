import { join, resolve } from 'node:path';
import cTemplate from '../../../assets/hosts/main.c.txt';
import pythonTemplate from '../../../assets/hosts/main.py.txt';
import { flagsFor } from '../../../core/build/flags';
import { assemblerFlags, isNvidiaFlag } from '../../../core/build/options';
import type { Exported, HostKind } from '../../../core/contract/export';
import type { DataSource } from '../../../core/data/source';
import { writeC } from '../../../core/export/c';
import { type HostBuffer, hostProgram } from '../../../core/export/program';
import { writePython } from '../../../core/export/python';
import { Refusal } from '../../../core/outcome';
import { predefinedMacros } from '../../../core/source/predefined';
import { exportBuffer } from '../data/export';
import { saveFile } from '../../common/files/save';
import { dispose } from '../../opencl/owned';
import { takeSnapshot } from '../../common/program/snapshot';
import { launchable, type Prepared, type OpenDevice } from '../open-device';
import { fillFolder } from './folder';
import { copySources } from './sources';

const hosts = {
  c: { main: 'main.c', template: cTemplate, write: writeC, command: 'cc main.c -lOpenCL && ./a.out' },
  pyopencl: { main: 'main.py', template: pythonTemplate, write: writePython, command: 'python3 main.py' },
};

/** Made as a run would make it, in memory of its own, so that the last run's buffers stay as they are. */
async function saveData({ session, deviceBuffers }: OpenDevice, buffer: HostBuffer, source: DataSource, path: string) {
  using memory = session.createBuffer(buffer.sizeBytes);
  const target = { ...buffer, memory };
  dispose(...(await deviceBuffers.ops.fill(target, source)).map(({ event }) => event));
  await exportBuffer(target, deviceBuffers.ops.transfers, path);
}

export async function exportHost(
  prepared: Prepared,
  opened: OpenDevice,
  kind: HostKind,
  to: string,
): Promise<Exported> {
  const { project, built } = prepared;
  if (project.binary !== undefined || project.libraries.length > 0) {
    throw new Refusal(
      'An exported program builds from source on any device, and this pad uses a saved binary or library. Name its sources instead.',
    );
  }
  const { traits, device } = opened.session;
  const { units, texts } = copySources(takeSnapshot(project, predefinedMacros(traits, built.flags)), project.defines);
  const onNvidia = flagsFor({ ...traits, extensions: ['cl_nv_compiler_options'] }, project);
  const program = hostProgram(launchable(prepared), {
    units,
    flags: project.flags.filter((flag) => !isNvidiaFlag(flag)),
    nvidiaFlags: assemblerFlags(onNvidia).filter((flag) => flag !== '-cl-nv-verbose'),
    deviceName: String(device.info.CL_DEVICE_NAME).trim(),
  });

  const { main, template, write, command } = hosts[kind];
  const files = new Map<string, (path: string) => Promise<void>>();
  for (const [name, text] of texts) files.set(name, (path) => saveFile(path, text));
  for (const buffer of program.buffers) {
    for (const data of [buffer.init, buffer.expect?.data])
      if (data?.kind === 'file') files.set(data.path, (path) => saveData(opened, buffer, data.source, path));
  }
  // Last, so that a folder with a program in it is whole.
  files.set(main, (path) => saveFile(path, write(program, template)));
  const folder = resolve(to);
  await fillFolder(folder, files);
  return { main: join(folder, main), files: [...files.keys()], command };
}
