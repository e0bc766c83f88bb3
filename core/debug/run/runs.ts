import { type Plan } from '../../plan/plan';
import { type Fault, type LaunchSettings, objectsOf, type RecordedLaunch } from '../../record/layout';
import { Names } from '../../record/names';
import type { SiteTable } from '../../record/table';
import { type ProgramModel } from '../../source/model';
import type { DebugQuestion } from '../question/question';
import type { DebugLaunch } from '../result';
import { debugLaunch } from './launches';
import { layOut, type Layout, type Pass, type Room, settingsOf } from './memory';
import { type Reading, readingOf, type ReadMemory } from './readings';

export interface DebugDevice {
  plan: Plan;
  launches: RecordedLaunch[];
  model: ProgramModel;
  table: SiteTable;
  question: DebugQuestion;
  room: Room;
  /** The file of a line that names none. */
  file: string;
  run(layout: Layout, settings: (launch: number) => LaunchSettings): Promise<{ faults: Fault[]; read: ReadMemory }>;
}

/** Makes recorded runs of one plan. */
export class Runs {
  readonly names: Names;

  constructor(readonly device: DebugDevice) {
    this.names = new Names(device.table, device.plan, device.launches);
  }

  launchAt(index: number): DebugLaunch {
    return debugLaunch(this.device.launches[index] as RecordedLaunch, index);
  }

  objects({ index }: DebugLaunch) {
    const { table, plan, launches } = this.device;
    return objectsOf(table, plan, launches[index] as RecordedLaunch);
  }

  async run(pass: Pass): Promise<Reading> {
    const { question, room } = this.device;
    const layout = layOut(question, pass, room, this.objects(pass.launch));
    const settings = (index: number) => settingsOf(question, pass, layout, this.launchAt(index));
    const { faults, read } = await this.device.run(layout, settings);
    return readingOf(pass, layout, faults, read);
  }
}
