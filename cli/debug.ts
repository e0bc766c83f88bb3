import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type DebugRequest, mostWatches } from '../core/contract/debug';
import { parseItem } from '../core/debug/items';
import { debugJson } from '../core/debug/json';
import { remarksOfResult } from '../core/debug/remarks';
import { readTrace } from '../core/debug/trace';
import { Refusal } from '../core/outcome';
import { verdictOf } from '../core/run/remarks';
import type { Note } from '../core/run/report';
import { type Answer, answerWith, openWorkbench } from './command';
import { jobCommand, jobOf, type JobOptions, repeated } from './job';
import { buildText } from './print/build';
import { debugText } from './print/debug';
import { outputText, remarksText } from './print/run';
import { paragraphs } from './print/text';
import { reportJson } from './report-json';

interface DebugOptions extends JobOptions {
  item?: string;
  watch?: string[];
  when?: string;
  writes?: string;
  step?: string;
  turn?: string[];
  visit?: string;
  barrier?: string;
}

function wholeNumber(flag: string, text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Refusal(`${flag} takes a whole number from 0, not "${text}".`);
}

/** Splits `[FILE:]LINE:REST`. A file that is not beside the terminal is looked for among the program's own. */
function atLine(flag: string, text: string, form: string) {
  const [, name, line = '', rest = ''] = /^()(\d{1,9}):(.*)$/s.exec(text) ?? /^(.+?):(\d{1,9}):(.*)$/s.exec(text) ?? [];
  if (Number(line) < 1 || !rest.trim())
    throw new Refusal(`${flag} takes LINE:${form} or FILE:LINE:${form}, not "${text}".`);
  return { file: name && existsSync(name) ? resolve(name) : name || undefined, line: Number(line), rest: rest.trim() };
}

function cellOf(text: string): DebugRequest['writes'] {
  const [, buffer, index] = /^\s*(.+?)\s*\[\s*(\d{1,15})\s*\]\s*$/.exec(text) ?? [];
  if (buffer !== undefined) return { buffer, index: Number(index) };
  throw new Refusal(`--writes takes a buffer and a flat index, such as 'y[37]', not "${text}".`);
}

function requestOf(options: DebugOptions): DebugRequest {
  const { item, watch = [], when, writes, step, turn = [], visit, barrier } = options;
  if (item !== undefined && when !== undefined)
    throw new Refusal('--item and --when both pick the work-item. Give one of them.');
  if (watch.length > mostWatches) throw new Refusal(`Give at most ${mostWatches} watches.`);
  const expressionAt = (flag: string, text: string) => {
    const { rest, ...place } = atLine(flag, text, 'EXPR');
    if (rest.length > 2000) throw new Refusal(`${flag} takes an expression of at most 2,000 characters.`);
    return { ...place, expression: rest };
  };
  const number = (flag: string, text?: string) => (text === undefined ? undefined : wholeNumber(flag, text));
  return {
    isLong: true,
    launch: number('--step', step),
    item: item === undefined ? undefined : parseItem(item),
    watches: watch.map((text) => ({ ...expressionAt('--watch', text), visit: number('--visit', visit) })),
    seek: when === undefined ? undefined : { kind: 'when', ...expressionAt('--when', when) },
    writes: writes === undefined ? undefined : cellOf(writes),
    turns: turn.map((text) => {
      const { rest, ...place } = atLine('--turn', text, 'TURN');
      return { ...place, turn: wholeNumber('--turn', rest) };
    }),
    barrier: number('--barrier', barrier),
  };
}

const nothingTraced = { item: null, trace: [], watches: [], writes: [], findings: [], notes: [] };

async function debug(options: DebugOptions, file = ''): Promise<Answer> {
  const [job, request] = [jobOf(file, options), requestOf(options)];
  const workbench = openWorkbench();
  const report = await workbench.debug({ job, request });
  const { debug: result, run: _, ...reached } = report;
  if (!result) {
    const text = () => paragraphs(report.status === 'build-failed' && buildText(report), outputText(report));
    return { outcome: report, json: { ...reportJson(reached), ...nothingTraced }, text };
  }
  const { findings, runId, written: buffers } = result;
  const trace = readTrace(result.trace);
  const notes: Note[] = remarksOfResult(result, trace, {
    turn: ({ line }) => `--turn ${line}:TURN moves the window.`,
    visit: '--visit N moves the window.',
  });
  // Without the recorder, a stray access could crash.
  const plain = findings.length === 0 ? await workbench.runAfterDebug({ job, runId, buffers }) : undefined;
  notes.push(...(plain?.differences ?? []));
  if (plain && plain.status !== 'ok')
    notes.push({ kind: 'plain-run', message: `A plain run ends as ${plain.status}: ${plain.message}` });
  return {
    outcome: plain?.status === 'cancelled' ? plain : verdictOf({ findings, buffers: {} }),
    json: { ...reportJson(reached), ...debugJson(result, trace, request.barrier), findings, notes },
    text: () => paragraphs(debugText(result, trace, request.barrier), remarksText({ findings, notes })),
  };
}

export function addDebug(program: Command): void {
  const command = jobCommand(program, 'debug', "show one work-item's values beside the source, and more")
    .option('--item <x,y,z>', 'the work-item, by its global id (default: the first)')
    .option(
      '--watch <line:expr>',
      "an expression's value in the item's group, before that line runs (repeatable)",
      repeated,
    )
    .option('--when <line:expr>', 'pick the lowest work-item for which the expression is ever true there')
    .option('--writes <buffer[index]>', 'list every write to one element, by its flat index')
    .option('--step <number>', "which of the pad's launches, from 0, with every turn of its loops counted")
    .option('--turn <line:turn>', 'keep the window of turns that holds this one, in a long loop (repeatable)', repeated)
    .option('--visit <number>', 'keep the window of visits that holds this one, in each watch')
    .option('--barrier <number>', "show the group's local memory at that barrier, from 0");
  answerWith(command, debug);
}
