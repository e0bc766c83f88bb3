// The runs that answer one request. None of them needs another build.
import { mergeRemarks } from '../../check/findings';
import type { DebugRequest, TurnRequest } from '../../contract/debug';
import { Refusal } from '../../outcome';
import { writtenBuffers } from '../../plan/plan';
import { faultKinds } from '../../record/layout';
import { strayFinding } from '../../record/strays';
import { codeOf } from '../../run/kernel-code';
import type { Note } from '../../run/report';
import { linesOf } from '../../source/model';
import { itemIn, nearestItem } from '../items';
import { fileNamed } from '../question/watches';
import type { DebugLaunch, DebugResult, WatchResult } from '../result';
import { isPointerType } from '../values';
import { askedLaunch, canReach, stepsOf, usualLaunch } from './launches';
import { type Pass, windowStart } from './memory';
import { namedObjects, type Reading, readLocalMemory, readStrays, readWatch } from './readings';
import { type DebugDevice, Runs } from './runs';
import { type Found, Searches } from './searches';
import { cellOf, hasCell, readWrites } from './writes';

const cutLoops: Note = {
  kind: 'loops-cut',
  message:
    "This device ends a work-item's loops after 65,535 turns in all, and recording adds turns, so the values may be wrong. Use another device.",
};

export class Passes {
  private readonly runs: Runs;

  constructor(
    private readonly device: DebugDevice,
    private readonly request: DebugRequest,
  ) {
    this.runs = new Runs(device);
  }

  /** `reading` is that of the last run, whose memory holds a watch over the whole launch. */
  async answer(): Promise<{ result: Omit<DebugResult, 'runId'>; reading: Reading }> {
    const { device, request, runs } = this;
    const { names } = runs;
    const { plan, launches, question } = device;
    const { program } = question.points;
    const writes = request.writes && (!request.orNearest || hasCell(plan, request.writes)) ? request.writes : undefined;
    const cell = writes && cellOf(plan, writes);
    const asked = this.askedTurns();
    const { describe, ...found } = await new Searches(runs, request).find(this.chosen(), request.seek);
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
        objects: namedObjects(this.runs.objects(launch)),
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
      writes: writes && (await readWrites(reading, names, program, writes)),
      local: request.barrier === undefined ? undefined : await readLocalMemory(reading, names),
      findings: mergeRemarks([{ findings, notes: [] }]).findings,
      notes: faults.some(({ kind }) => kind === faultKinds.cut) ? [cutLoops] : [],
      sources: request.isLong ? this.sources(launch) : undefined,
    };
    return { result, reading };
  }

  private chosen(): Found {
    const { launches, question, model } = this.device;
    const { item = [], orNearest, seek, watches = [] } = this.request;
    const telling = question.watches[seek?.kind === 'when' ? watches.length : 0];
    const reaching = telling && usualLaunch(launches, (each) => canReach(model, each, telling));
    const launch = this.runs.launchAt(askedLaunch(launches, this.request) ?? reaching ?? usualLaunch(launches) ?? 0);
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
      return index === undefined ? undefined : { launch: this.runs.launchAt(index), visit };
    });
  }

  private map(watches: Pass['watches']): Pass['map'] {
    const { map } = this.request;
    const [launch, type] = map ? [watches?.[map.watch]?.launch, this.device.question.watches[map.watch]?.type] : [];
    return map && launch && type && !isPointerType(type) ? { ...map, launch } : undefined;
  }

  /** Narrows the windows until the trace fits, and moves them until it holds what was sought. */
  private async trace(pass: Pass, asked: Map<number, number>): Promise<Reading> {
    const { room, question } = this.device;
    let [turns, kept, hasMoved] = [asked, Math.min(room.turns, this.request.turnsKept ?? Infinity), false];
    for (;;) {
      const reading = await this.runs.run({ ...pass, trace: { turns, kept }, locates: !hasMoved });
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
      const objects = launch && type && isPointerType(type) ? namedObjects(this.runs.objects(launch)) : [];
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
