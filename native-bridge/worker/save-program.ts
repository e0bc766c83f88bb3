import { dirname, relative, resolve, sep } from 'node:path';
import type { ProgramFormat, SavedProgram } from '../../core/contract/workbench';
import { limits } from '../../core/limits';
import { type Json, Refusal } from '../../core/outcome';
import { editPad, newPadText } from '../../core/pad/edit';
import { fileKind, fileName, padSuffix } from '../../core/pad/names';
import { parsePad } from '../../core/pad/parse';
import type { PadLaunch } from '../../core/pad/schema';
import { settleGuesses } from '../../core/plan/describe-form';
import { writeSignatures } from '../../core/types/saved-signature';
import { saveFile } from '../files/save';
import { identityOf } from './build/binaries';
import type { Prepared, Station } from './station';

/** The launch settings of the source's pad, with its guesses written down and its data files found from `folder`. */
function launchSettings({ project, planned }: Prepared, folder: string): Record<string, unknown> {
  const pad = parsePad(project.padFile, editPad(project.padText, planned.plan ? settleGuesses(planned.form) : []));
  const launches: PadLaunch[] = [pad, ...Object.values(pad.launches ?? {})];
  for (const { init, expect } of launches.flatMap(({ buffers }) => Object.values(buffers ?? {}))) {
    for (const data of [init, expect]) {
      if (data?.file) data.file = relative(folder, project.resolvePath(data.file)).replaceAll(sep, '/');
    }
  }
  const { nvidia, buffers, steps, queue, launches: named } = pad;
  const defines = Object.keys(project.defines).length > 0 ? project.defines : undefined;
  return { defines, nvidia, vars: pad.vars, buffers, steps, queue, launches: named };
}

export async function saveProgram(
  station: Station,
  prepared: Prepared,
  format: ProgramFormat,
  to: string,
): Promise<SavedProgram> {
  const { project, built } = prepared;
  const path = resolve(to);
  const builtFor = identityOf(station.session);
  const ptx = built.report.nvidia?.ptx;
  const noPtx = `Only NVIDIA's driver makes PTX, and ${builtFor.device} is on ${builtFor.platform}`;
  if (format === 'ptx' && ptx === undefined) {
    throw new Refusal(`${noPtx}. Save its binary instead, or build for an offline NVIDIA target (--target sm_90).`);
  }
  if (fileKind(path) === 'pad' || [...project.sources, ...project.prelude].includes(path)) {
    throw new Refusal(`Saving to ${fileName(path)} would replace a source or a pad. Choose another name.`);
  }
  if (!built.program)
    throw Refusal.of(built.withheld ?? { status: 'build-failed', message: 'There is no program to save.' });
  const contents =
    format === 'library' ? await station.builder.library(project) : (ptx ?? (await built.program.binary()));

  const padFile = path + padSuffix;
  const settings: Record<string, unknown> = {
    sources: undefined,
    binary: fileName(path),
    builtFor,
    ...(format !== 'library' && {
      ...launchSettings(prepared, dirname(path)),
      signatures: writeSignatures(built.report.kernels),
    }),
  };
  // An earlier pad keeps its comments, and one from a newer CLPad is refused before anything is written.
  const padText = project.texts.has(padFile) ? project.texts.read(padFile, limits.padBytes) : newPadText(path);
  parsePad(padFile, padText);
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
