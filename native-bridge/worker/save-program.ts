import { dirname, resolve } from 'node:path';
import type { ProgramFormat, SavedProgram } from '../../core/contract/workbench';
import { limits } from '../../core/limits';
import { type Json, Refusal } from '../../core/outcome';
import { editPad, newPadText } from '../../core/pad/edit';
import { extensionOf, fileKind, fileName, padSuffix, sourceExtensions } from '../../core/pad/names';
import { parsePad } from '../../core/pad/parse';
import { writeSignatures } from '../../core/types/saved-signature';
import { saveFile } from '../common/files/save';
import { identityOf } from './build/binaries';
import { launchSettings } from './saved-launches';
import type { Prepared, OpenDevice } from './open-device';

export async function saveProgram(
  opened: OpenDevice,
  prepared: Prepared,
  format: ProgramFormat,
  to: string,
): Promise<SavedProgram> {
  const { project, built } = prepared;
  const path = resolve(to);
  const builtFor = identityOf(opened.session);
  const ptx = built.report.nvidia?.ptx;
  const noPtx = `Only NVIDIA's driver makes PTX, and ${builtFor.device} is on ${builtFor.platform}`;
  if (format === 'ptx' && ptx === undefined) {
    throw new Refusal(`${noPtx}. Save its binary instead, or build for an offline NVIDIA target (--target sm_90).`);
  }
  const padFile = path + padSuffix;
  const padText = project.texts.has(padFile) ? project.texts.read(padFile, limits.padBytes) : newPadText(path);
  // An earlier pad keeps its comments, and one from a newer CLPad is refused before anything is written.
  const isSourcesPad =
    parsePad(padFile, padText).sources && (project.texts.has(padFile) || padFile === project.padFile);
  const isSource =
    [...sourceExtensions, 'h'].includes(extensionOf(path)) || [...project.sources, ...project.prelude].includes(path);
  if (isSource || isSourcesPad || fileKind(path) === 'pad') {
    throw new Refusal(
      `Saving to ${fileName(path)} would take the place of a source or its pad. Choose a name that ends in .${ptx === undefined ? 'bin' : 'ptx'}.`,
    );
  }
  if (!built.program)
    throw Refusal.of(built.withheld ?? { status: 'build-failed', message: 'There is no program to save.' });
  const contents =
    format === 'library' ? await opened.builder.library(project) : (ptx ?? (await built.program.binary()));

  const settings: Record<string, unknown> = {
    sources: undefined,
    binary: fileName(path),
    builtFor,
    ...(format !== 'library' && {
      ...(await launchSettings(opened, prepared, dirname(path))),
      signatures: writeSignatures(built.report.kernels),
    }),
  };
  const edits = Object.entries(settings).map(([key, value]) => ({ path: [key], value: value as Json }));
  await saveFile(path, contents);
  await saveFile(padFile, editPad(padText, edits));
  return {
    path,
    padFile,
    format: format === 'binary' && ptx !== undefined ? 'ptx' : format,
    sizeBytes: Buffer.byteLength(contents),
    note: format === 'binary' && ptx === undefined ? `${noPtx}, so this is that driver's own binary.` : undefined,
  };
}
