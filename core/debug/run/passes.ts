// The runs that answer one request. None of them needs another build.
import { mergeRemarks } from '../../check/findings';
import type { DebugRequest, TurnRequest } from '../../contract/debug';
import { Refusal } from '../../outcome';
import { type Plan, writtenBuffers } from '../../plan/plan';
import { type Fault, faultKinds, type LaunchSettings, objectsOf, type RecordedLaunch } from '../../record/layout';
import { Names } from '../../record/names';
import { strayFinding } from '../../record/strays';
import type { SiteTable } from '../../record/table';
import { codeOf } from '../../run/kernel-code';
import type { Note } from '../../run/report';
import { linesOf, type ProgramModel } from '../../source/model';
import { itemAt, itemIn, itemText, nearestItem } from '../items';
import { hits } from '../program';
import type { DebugQuestion } from '../question/question';
import { fileNamed } from '../question/watches';
import type { CellWrite, DebugLaunch, DebugResult, WatchResult } from '../result';
import { isPointerType } from '../values';
import { askedLaunch, canReach, debugLaunch, stepsOf, usualLaunch } from './launches';
import { layOut, type Layout, type Pass, type Room, settingsOf, windowStart } from './memory';
import {
  namedObjects,
  type Reading,
  readingOf,
  readLocalMemory,
  type ReadMemory,
  readStrays,
  readWatch,
} from './readings';
import { cellOf, readWrites } from './writes';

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

type Seek = NonNullable<DebugRequest['seek']>;
/** Where a search led. `describe` hears how the traced item met what was sought, or 0. */
type Found = Pick<Pass, 'launch' | 'item' | 'seek'> & { describe?: (hit: number) => DebugResult['sought'] };

const missed = (message: string) => () => ({ isFound: false, message });

const cutLoops: Note = {
  kind: 'loops-cut',
  message:
    "This device ends a work-item's loops after 65,535 turns in all, and recording adds turns, so the values may be wrong. Use another device.",
};

export class Passes {
  private readonly names: Names;

  constructor(
    private readonly device: DebugDevice,
    private readonly request: DebugRequest,
  ) {
    this.names = new Names(device.table, device.plan, device.launches);
  }

  /** `reading` is that of the last run, whose memory holds a watch over the whole launch. */
  async answer(): Promise<{ result: Omit<DebugResult, 'runId'>; reading: Reading }> {
    const { device, request, names } = this;
    const { plan, launches, question } = device;
    const { program } = question.points;
    const cell = request.writes && cellOf(plan, request.writes);
    const asked = this.askedTurns();
    const { describe, ...found } = await this.find(this.chosen(), request.seek);
    const { launch, item } = found;
    const watches = this.watchLaunches(launch);
    const reading = await this.trace(
      { ...found, cell, watches, map: this.map(watches), barrier: request.barrier },
      asked,
    );
    const { layout, read, words, pass, faults } = reading;
    const findings = faults.flatMap((fault) => strayFinding(fault, names) ?? []);
    const result = {
      written: [...writtenBuffers(plan)],
      steps: stepsOf(launches),
      launch,
      item,
      trace: {
        program,
        objects: namedObjects(this.objects(launch)),
        events: await read(layout.traceAt, 8 * reading.keptWords),
        covered: words(layout.coverAt, question.coverWords),
        strays: readStrays(reading, names),
        isCut: reading.usedWords > reading.keptWords,
      },
      turns: [...(pass.trace?.turns ?? [])].flatMap(([loop, turn]): TurnRequest[] => {
        const position = program.loops[loop - 1]?.position;
        return position ? [{ ...position, turn }] : [];
      }),
      turnsKept: pass.trace?.kept ?? 1,
      sought: describe?.(reading.hit),
      watches: await this.readWatches(reading),
      writes: request.writes && (await readWrites(reading, names, program, request.writes)),
      local: request.barrier === undefined ? undefined : await readLocalMemory(reading, names),
      findings: mergeRemarks([{ findings, notes: [] }]).findings,
      notes: faults.some(({ kind }) => kind === faultKinds.cut) ? [cutLoops] : [],
      sources: request.isLong ? this.sources(launch) : undefined,
    };
    return { result, reading };
  }

  private launchAt(index: number): DebugLaunch {
    return debugLaunch(this.device.launches[index] as RecordedLaunch, index);
  }

  private objects({ index }: DebugLaunch) {
    const { table, plan, launches } = this.device;
    return objectsOf(table, plan, launches[index] as RecordedLaunch);
  }

  private async run(pass: Pass): Promise<Reading> {
    const { question, room } = this.device;
    const layout = layOut(question, pass, room, this.objects(pass.launch));
    const settings = (index: number) => settingsOf(question, pass, layout, this.launchAt(index));
    const { faults, read } = await this.device.run(layout, settings);
    return readingOf(pass, layout, faults, read);
  }

  private chosen(): Found {
    const { launches, question, model } = this.device;
    const { item = [], orNearest, seek, watches = [] } = this.request;
    const telling = question.watches[seek?.kind === 'when' ? watches.length : 0];
    const reaching = telling && usualLaunch(launches, (each) => canReach(model, each, telling));
    const launch = this.launchAt(askedLaunch(launches, this.request) ?? reaching ?? usualLaunch(launches) ?? 0);
    return { launch, item: orNearest ? nearestItem(item, launch) : itemIn(launch, item) };
  }

  /** By the loop's number. */
  private askedTurns(): Map<number, number> {
    const { model, question, file: usual } = this.device;
    const { turns = [], orNearest } = this.request;
    return new Map(
      turns.flatMap(({ file, line, column, turn }) => {
        const path = file === undefined ? usual : orNearest ? file : fileNamed(model, file);
        const loops = question.points.program.loops.flatMap(({ position }, at) =>
          position.file === path && position.line === line ? { position, number: at + 1 } : [],
        );
        if (loops.length === 0 && !orNearest)
          throw new Refusal(`No loop that the launch can run starts on line ${line}.`);
        const exact = loops.filter(({ position }) => position.column === column);
        return (exact.length > 0 ? exact : loops.slice(0, 1)).map(({ number }) => [number, turn] as const);
      }),
    );
  }

  /** A watch that the chosen launch cannot reach is read in the first that can. */
  private watchLaunches(chosen: DebugLaunch): Pass['watches'] {
    const { model, question, launches } = this.device;
    return this.request.watches?.map(({ visit = 0 }, number) => {
      const watch = question.watches[number];
      if (!watch || watch.problem) return undefined;
      const index = canReach(model, chosen, watch)
        ? chosen.index
        : usualLaunch(launches, (each) => canReach(model, each, watch));
      return index === undefined ? undefined : { launch: this.launchAt(index), visit };
    });
  }

  private map(watches: Pass['watches']): Pass['map'] {
    const { map } = this.request;
    const [launch, type] = map ? [watches?.[map.watch]?.launch, this.device.question.watches[map.watch]?.type] : [];
    return map && launch && type && !isPointerType(type) ? { ...map, launch } : undefined;
  }

  private async find(chosen: Found, seek: Seek | undefined): Promise<Found> {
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
    const { found } = await this.run(pass);
    const launch = found && this.launchAt(found.launch);
    return launch && { launch, item: itemAt(found.index, launch) };
  }

  private async findWhen(chosen: Found, { expression }: Extract<Seek, { kind: 'when' }>): Promise<Found> {
    const number = this.request.watches?.length ?? 0;
    const { line, problem } = this.device.question.watches[number] ?? {};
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
    const { plan, question } = this.device;
    const writesFrom = async (first: number) =>
      readWrites(
        await this.run({ ...chosen, cell: cellOf(plan, { ...cell, first }) }),
        this.names,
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
    const writer = last?.item ? { launch: this.launchAt(last.launch), item: last.item } : chosen;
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
    const { faults } = await this.run(chosen);
    const [fault] = faults
      .filter((each) => {
        const at = strayFinding(each, this.names);
        return at && (line ?? at.line) === at.line && (file ?? at.file) === at.file;
      })
      .sort((a, b) => a.first.launch - b.first.launch);
    if (!fault) return { ...chosen, describe: missed('No work-item of this launch makes that stray access.') };
    return {
      launch: this.launchAt(fault.first.launch),
      item: fault.first.id,
      seek: { kind: 'stray', count: fault.site },
    };
  }

  /** Narrows the windows until the trace fits, and moves them until it holds what was sought. */
  private async trace(pass: Pass, asked: Map<number, number>): Promise<Reading> {
    const { room, question } = this.device;
    let [turns, kept, hasMoved] = [asked, Math.min(room.turns, this.request.turnsKept ?? Infinity), false];
    for (;;) {
      const reading = await this.run({ ...pass, trace: { turns, kept } });
      const { usedWords, keptWords, longest, hit, longs, layout } = reading;
      const hitTurns = hit && !hasMoved ? longs(layout.turnsAt, question.points.program.loops.length + 1) : [];
      const wanted = hitTurns.flatMap((turn, loop) => (turn > 0 ? [[loop, turn - 1] as const] : []));
      const isOutside = wanted.some(
        ([loop, turn]) => windowStart(turn, kept) !== windowStart(turns.get(loop) ?? 0, kept),
      );
      const isFull = usedWords > keptWords && Math.min(kept, longest) > 1;
      [turns, hasMoved] = [new Map([...turns, ...wanted]), true];
      if (!isOutside && !isFull) return { ...reading, pass: { ...pass, trace: { turns, kept } } };
      // Loops are often nested, so the root of the excess is tried first.
      const excess = Math.max(2, Math.sqrt((8 * usedWords) / room.traceBytes));
      if (isFull) kept = 2 ** Math.floor(Math.log2(Math.max(1, Math.min(kept, longest) / excess)));
    }
  }

  private async readWatches(reading: Reading): Promise<WatchResult[]> {
    const results: WatchResult[] = [];
    const { watches } = this.device.question;
    for (const [number, { asked, file, line, problem, type }] of watches
      .slice(0, this.request.watches?.length ?? 0)
      .entries()) {
      const launch = reading.layout.watches[number]?.launch;
      const objects = launch && type && isPointerType(type) ? namedObjects(this.objects(launch)) : [];
      const table = type && (await readWatch(reading, number, { type, objects }));
      results.push({ file, line, expression: asked.expression, problem, table });
    }
    return results;
  }

  private sources({ kernel }: DebugLaunch): DebugResult['sources'] {
    return codeOf(this.device.model, [kernel]).map(({ unit, definition: { start, end } }) => ({
      file: start.file,
      firstLine: start.line,
      lines: linesOf(unit, start.file).slice(start.line - 1, end.file === start.file ? end.line : start.line),
    }));
  }
}
