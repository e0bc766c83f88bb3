import { dirname, relative, resolve, sep } from 'node:path';
import type { ProgramFormat, SavedProgram } from '../../core/contract/workbench';
import { limits } from '../../core/limits';
import { type Json, type PadEdit, Refusal } from '../../core/outcome';
import { editPad, newPadText } from '../../core/pad/edit';
import { extensionOf, fileKind, fileName, padSuffix, sourceExtensions } from '../../core/pad/names';
import { parsePad } from '../../core/pad/parse';
import type { Pad, PadLaunch } from '../../core/pad/schema';
import type { LaunchForm } from '../../core/plan/form';
import { extentsOf, settleGuesses, settleOverrides } from '../../core/plan/settle';
import { writeSignatures } from '../../core/types/saved-signature';
import { saveFile } from '../files/save';
import { identityOf } from './build/binaries';
import type { Prepared, Station } from './station';

/**
 * A binary has no body to guess from, so the source's guesses are written down. Sizes that the signature alone gives
 * just as well stay guesses, and so go on following `--global` and `--set`.
 */
async function settledPad(station: Station, { project, built, planned: { plan, form } }: Prepared): Promise<Pad> {
  if (!plan) return structuredClone(project.pad);
  const edited = (edits: PadEdit[]) => parsePad(project.padFile, editPad(project.padText, edits));
  const edits = [...settleGuesses(form), ...settleOverrides(form, project.overrides)];
  const guessed = extentsOf(form).filter((field) => field.guessed);
  const loose = edited(edits.filter(({ path }) => !guessed.some((field) => field.path === path)));
  const overrides = { launch: form.launch };
  const blind = await station.plan({ ...project, pad: loose, overrides }, { report: built.report });
  const sizesOf = (each: LaunchForm) => JSON.stringify(extentsOf(each).map(({ resolved }) => resolved));
  return blind.plan && sizesOf(blind.form) === sizesOf(form) ? loose : edited(edits);
}

/** The launch settings of the source's pad, with its data files found from `folder`. */
async function launchSettings(station: Station, prepared: Prepared, folder: string): Promise<Record<string, unknown>> {
  const { project } = prepared;
  const pad = await settledPad(station, prepared);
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
    format === 'library' ? await station.builder.library(project) : (ptx ?? (await built.program.binary()));

  const settings: Record<string, unknown> = {
    sources: undefined,
    binary: fileName(path),
    builtFor,
    ...(format !== 'library' && {
      ...(await launchSettings(station, prepared, dirname(path))),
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
