import cTemplate from '../../../assets/hosts/main.c.txt';
import pythonTemplate from '../../../assets/hosts/main.py.txt';
import { flagsFor } from '../../../core/build/flags';
import { assemblerFlags, isNvidiaFlag } from '../../../core/build/options';
import type { HostFiles, HostKind } from '../../../core/contract/export';
import { writeC } from '../../../core/export/c';
import { type HostProgram, hostProgram } from '../../../core/export/program';
import { writePython } from '../../../core/export/python';
import { Refusal } from '../../../core/outcome';
import { predefinedMacros } from '../../../core/source/predefined';
import { exportBuffer } from '../data/export';
import { dispose } from '../../opencl/owned';
import { takeSnapshot } from '../../common/program/snapshot';
import type { OpenDevice } from '../open-device';
import type { Prepared } from '../prepare';
import { copySources } from './sources';

const hosts = {
  c: { main: 'main.c', template: cTemplate, write: writeC, command: 'cc main.c -lOpenCL && ./a.out' },
  pyopencl: { main: 'main.py', template: pythonTemplate, write: writePython, command: 'python3 main.py' },
};

function programOf(prepared: Prepared, opened: OpenDevice) {
  const { project, built, planned } = prepared;
  if (project.binary !== undefined || project.libraries.length > 0) {
    throw new Refusal(
      'An exported program builds from source on any device, and this pad uses a saved binary or library. Name its sources instead.',
    );
  }
  if (planned.problem) throw Refusal.of(planned.problem);
  const { traits, device } = opened.session;
  const { units, texts } = copySources(takeSnapshot(project, predefinedMacros(traits, built.flags)), project.defines);
  const onNvidia = flagsFor({ ...traits, extensions: ['cl_nv_compiler_options'] }, project);
  const program = hostProgram(planned.plan, {
    units,
    flags: project.flags.filter((flag) => !isNvidiaFlag(flag)),
    nvidiaFlags: assemblerFlags(onNvidia).filter((flag) => flag !== '-cl-nv-verbose'),
    deviceName: String(device.info.CL_DEVICE_NAME).trim(),
  });
  return { program, texts };
}

const dataFilesOf = ({ buffers }: HostProgram) =>
  buffers.flatMap((buffer) =>
    [buffer.init, buffer.expect?.data].flatMap((data) => (data?.kind === 'file' ? [{ ...data, buffer }] : [])),
  );

export function emitHost(prepared: Prepared, opened: OpenDevice, kind: HostKind): HostFiles {
  const { program, texts } = programOf(prepared, opened);
  const { main, template, write, command } = hosts[kind];
  return {
    main,
    command,
    texts: { ...Object.fromEntries(texts), [main]: write(program, template) },
    data: dataFilesOf(program).map(({ path }) => path),
  };
}

/** Made as a run would make it, in memory of its own, so that the last run's buffers stay as they are. */
export async function emitHostData(prepared: Prepared, opened: OpenDevice, name: string, path: string): Promise<void> {
  const file = dataFilesOf(programOf(prepared, opened).program).find((each) => each.path === name);
  if (!file) throw new Error(`The host program has no file ${name}`);
  const { ops } = opened.deviceBuffers;
  using memory = opened.session.createBuffer(file.buffer.sizeBytes);
  const target = { ...file.buffer, memory };
  dispose(...(await ops.fill(target, file.source)).map(({ event }) => event));
  await exportBuffer(target, ops.transfers, path, 'bin');
}
