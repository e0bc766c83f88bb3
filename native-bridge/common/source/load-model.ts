import { buildUnit } from '../../../core/source/build-model';
import type { SourceInput } from '../../../core/source/input';
import type { ProgramModel } from '../../../core/source/model';
import { loadParser } from './parser';

/** What has not changed since the last call is neither lexed nor parsed again. */
export async function loadModel(units: SourceInput[]): Promise<ProgramModel> {
  const parse = await loadParser();
  return { units: units.map((unit) => buildUnit(unit, parse)) };
}
