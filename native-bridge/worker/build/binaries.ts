import { assemblerFlags } from '../../../core/build/options';
import { digestIn } from '../../../core/bundle/bundle';
import { limits } from '../../../core/limits';
import { type Failure, Refusal } from '../../../core/outcome';
import { extensionOf, fileName } from '../../../core/pad/names';
import { parsePad } from '../../../core/pad/parse';
import type { Pad } from '../../../core/pad/schema';
import { readSignatures, type Signature, signaturesInPtx } from '../../../core/types/saved-signature';
import type { KernelArg } from '../../../core/types/signature';
import { checkSize } from '../../common/files/read';
import { ClError } from '../../opencl/errors';
import type { Kernel } from '../../opencl/kernel';
import type { DeviceSession } from '../../opencl/session';
import { digest } from '../../common/program/digest';
import { type BundledProject, findPadFile, type Project } from '../../common/program/project';
import { withDataFile } from '../data/data-file';
import { type Built, finishBuild } from './built';
import type { Compiler } from './compiler';

type BuiltFor = NonNullable<Pad['builtFor']>;

export const identityOf = ({ device: { info } }: DeviceSession): BuiltFor => ({
  platform: String(info.CL_PLATFORM_NAME),
  device: String(info.CL_DEVICE_NAME),
  driver: String(info.CL_DRIVER_VERSION),
});

export const notYetLoaded: Failure = {
  status: 'invalid-input',
  message: 'A saved binary is machine code, so it reaches the driver only when you ask. Run it if you trust it.',
};

const describe = ({ platform, device, driver }: BuiltFor) => `${device} (${platform}, driver ${driver})`;

function refuseBinary(path: string, madeFor: string | undefined, session: DeviceSession, cause?: ClError): Refusal {
  const problem = madeFor ? `was made for ${madeFor}, and does not load on` : 'is not a binary for';
  return new Refusal(
    `${fileName(path)} ${problem} ${describe(identityOf(session))}. Choose its device, or build it again from source.${cause ? ` (${cause.message})` : ''}`,
    { status: 'build-failed' },
  );
}

/** A saved binary or library, whose bytes are fetched only when it is built. */
export interface BinaryFile {
  path: string;
  digest: string;
  read(): Promise<Uint8Array>;
}

/** Refuses a binary that is known to be for another driver: some crash on a foreign one. */
export function binaryFile(path: string, project: BundledProject, session: DeviceSession): BinaryFile {
  const { texts, bundle } = project;
  const padFile = findPadFile(path, texts);
  const ownPad = () => (texts.has(padFile) ? parsePad(padFile, texts.read(padFile, limits.padBytes)) : undefined);
  const { builtFor } = (path === project.binary ? project.pad : ownPad()) ?? {};
  const ptx = extensionOf(path) === 'ptx' ? texts.read(path, limits.binaryBytes) : undefined;
  const id = ptx === undefined ? digestIn(bundle, path) : digest(ptx);
  const here = identityOf(session);
  // PTX is portable across NVIDIA's devices and drivers.
  const isForeign = session.traits.nvidiaArch
    ? builtFor && builtFor.platform !== here.platform && ptx === undefined
    : ptx !== undefined || (builtFor && describe(builtFor) !== describe(here));
  if (isForeign) throw refuseBinary(path, builtFor ? describe(builtFor) : "NVIDIA's driver", session);
  async function read() {
    const bytes =
      ptx === undefined
        ? await withDataFile({ path, digest: id }, async (file) => {
            checkSize(path, file.sizeBytes, limits.binaryBytes);
            return file.readStart(Infinity);
          })
        : Buffer.from(`${ptx.replaceAll('\0', '')}\0`);
    if (bytes.length <= 1) throw new Refusal(`${fileName(path)} is empty. Save the binary again.`);
    return bytes;
  }
  return { path, digest: id, read };
}

function signaturesOf(project: Project, bytes: Uint8Array): Signature[] {
  const isPtx = extensionOf(project.binary ?? '') === 'ptx';
  return [...readSignatures(project.pad.signatures), ...(isPtx ? signaturesInPtx(Buffer.from(bytes).toString()) : [])];
}

/** What the pad says about a binary that the driver has not been given. */
export function describeBinary(project: Project, bytes: Uint8Array, { traits }: DeviceSession, key: string): Built {
  const kernels = signaturesOf(project, bytes)
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .map((signature) => ({ ...signature, maxGroupSize: traits.maxGroupSize, staticLocalBytes: 0 }));
  return {
    report: { succeeded: true, key, log: notYetLoaded.message, stages: [], diagnostics: [], kernels, durationNs: 0 },
    withheld: notYetLoaded,
    kernels: new Map(),
    flags: [],
    [Symbol.dispose]() {},
  };
}

export async function buildBinary(
  compiler: Compiler,
  project: Project,
  path: string,
  bytes: Uint8Array,
  flags: string[],
  key: string,
): Promise<Built> {
  const startMs = performance.now();
  const signatures = signaturesOf(project, bytes);
  const compiled = await compiler.load(bytes, assemblerFlags(flags), path).catch((error: unknown) => {
    const { builtFor } = project.pad;
    throw error instanceof ClError
      ? refuseBinary(path, builtFor && describe(builtFor), compiler.session, error)
      : error;
  });
  const argsOf = (name: string, { argCount }: Kernel): KernelArg[] =>
    signatures.find((signature) => signature.name === name && signature.args.length === argCount)?.args ??
    Array.from({ length: argCount }, (_, index) => ({
      name: `arg${index}`,
      type: 'unknown',
      kind: 'unsupported',
      reason: `a binary does not describe its arguments, and ${fileName(project.padFile)}, which is saved with it, does not either`,
    }));
  return finishBuild(compiler, compiled, {
    key,
    flags,
    startMs,
    describe: async (kernels) => new Map([...kernels].map(([name, kernel]) => [name, argsOf(name, kernel)])),
  });
}
