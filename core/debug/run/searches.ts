import type { DebugRequest } from '../../contract/debug';
import { strayFinding } from '../../record/strays';
import { itemAt, itemText } from '../items';
import { hits } from '../program';
import type { CellWrite, DebugResult } from '../result';
import { type Pass } from './memory';
import { cellOf, readWrites } from './writes';

import type { Runs } from './runs';

type Seek = NonNullable<DebugRequest['seek']>;
/** Where a search led. `describe` hears how the traced item met what was sought, or 0. */
export type Found = Pick<Pass, 'launch' | 'item' | 'seek'> & { describe?: (hit: number) => DebugResult['sought'] };

const missed = (message: string) => () => ({ isFound: false, message });

/** Finds the launch and the work-item in which what is sought happens. */
export class Searches {
  constructor(
    private readonly runs: Runs,
    private readonly request: DebugRequest,
  ) {}

  async find(chosen: Found, seek: Seek | undefined): Promise<Found> {
    switch (seek?.kind) {
      case undefined:
        return chosen;
      case 'when':
        return this.findWhen(chosen, seek);
      case 'non-finite':
        return this.findNonFinite(chosen, seek);
      case 'stray':
        return this.findStray(chosen, seek);
      case 'visit':
        return { ...chosen, seek: { kind: 'visit', watch: seek.watch, count: seek.visit } };
      case 'write':
        return { ...chosen, seek: { kind: 'write', count: seek.ordinal } };
    }
  }

  private async search(pass: Pass): Promise<Pick<Pass, 'launch' | 'item'> | undefined> {
    const { found } = await this.runs.run(pass);
    const launch = found && this.runs.launchAt(found.launch);
    return launch && { launch, item: itemAt(found.index, launch) };
  }

  private async findWhen(chosen: Found, { expression }: Extract<Seek, { kind: 'when' }>): Promise<Found> {
    const number = this.request.watches?.length ?? 0;
    const { line, problem } = this.runs.device.question.watches[number] ?? {};
    if (problem) return { ...chosen, describe: missed(`Cannot look for ${expression}. ${problem}`) };
    const only = this.request.orNearest ? undefined : this.request.launch;
    const seek = { kind: 'when', watch: number } as const;
    const found = await this.search({ ...chosen, seek, searches: ({ index }) => index === (only ?? index) });
    if (!found)
      return { ...chosen, describe: missed(`${expression} is never true on line ${line}, in any work-item.`) };
    const message = `Work-item ${itemText(found.item, found.launch.rank)} is the first where ${expression} on line ${line}.`;
    return { ...found, seek, describe: () => ({ isFound: true, message }) };
  }

  private async lastWriteTo(chosen: Found, cell: { buffer: string; index: number }): Promise<CellWrite | undefined> {
    const { plan, question } = this.runs.device;
    const writesFrom = async (first: number) =>
      readWrites(
        await this.runs.run({ ...chosen, cell: cellOf(plan, { ...cell, first }) }),
        this.runs.names,
        question.points.program,
        cell,
      );
    const { count, kept, writes } = await writesFrom(0);
    return (count > kept ? (await writesFrom(count - kept)).writes : writes).at(-1);
  }

  /** The earliest launch that makes one wins. Within it, the cell's writer comes first, and then its group. */
  private async findNonFinite(
    chosen: Found,
    { buffer, index, isNan }: Extract<Seek, { kind: 'non-finite' }>,
  ): Promise<Found> {
    const what = isNan ? 'NaN' : 'infinity';
    const last = index === undefined ? undefined : await this.lastWriteTo(chosen, { buffer, index });
    if (index !== undefined && !last)
      return {
        ...chosen,
        describe: missed(`Nothing wrote ${buffer}[${index}]. Its ${what} is in the buffer's initial data.`),
      };
    const writer = last?.item ? { launch: this.runs.launchAt(last.launch), item: last.item } : chosen;
    const seek = { kind: 'non-finite' } as const;
    const maker = await this.search({
      ...writer,
      seek,
      searches: (launch) => launch.index <= (last?.launch ?? Infinity),
    });
    const { launch, item } = maker ?? writer;
    const who = `Work-item ${itemText(item, launch.rank)} of ${launch.kernel}`;
    const messages = {
      [hits.here]: `${who} made the first ${what} here.`,
      [hits.read]: `${who} read its ${what} from memory here. No kernel computed one, so look at the initial data.`,
    };
    const unseen = `No work-item was seen to compute the ${what}. It may be a constant, or in the initial data.`;
    return { launch, item, seek, describe: (hit) => ({ isFound: hit !== 0, message: messages[hit] ?? unseen }) };
  }

  private async findStray(chosen: Found, { file, line }: Extract<Seek, { kind: 'stray' }>): Promise<Found> {
    const { faults } = await this.runs.run(chosen);
    const [fault] = faults
      .filter((each) => {
        const at = strayFinding(each, this.runs.names);
        return at && (line ?? at.line) === at.line && (file ?? at.file) === at.file;
      })
      .sort((a, b) => a.first.launch - b.first.launch);
    if (!fault) return { ...chosen, describe: missed('No work-item of this launch makes that stray access.') };
    return {
      launch: this.runs.launchAt(fault.first.launch),
      item: fault.first.id,
      seek: { kind: 'stray', count: fault.site },
    };
  }
}
