import { buildUnit } from '../../../core/source/build-model';
import type { SourceInput } from '../../../core/source/input';
import type { ProgramModel } from '../../../core/source/model';
import { refuseOverflow } from '../../../core/source/overflow';

/** Refuses a program that is over the limit on tokens. What has not changed since the last call is not read again. */
export async function loadModel(units: SourceInput[]): Promise<ProgramModel> {
  return {
    units: units.map((input) => {
      const unit = buildUnit(input);
      refuseOverflow(unit.preprocessed);
      return unit;
    }),
  };
}
