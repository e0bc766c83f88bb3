// The SASS view shows the toolkit's assembly of the driver's PTX, and the GPU ran the driver's assembly of the
// rewritten PTX. The two are nearly the same, so each measured instruction is matched to a row, or left out.
import { align } from '../nvidia/diff';
import type { InstructionCounters, StepCounters } from './result';

export interface PlacedSamples {
  /** Rows count from 0. */
  byRow: Map<number, InstructionCounters>;
  /** Samples at instructions that the listing does not have. */
  unplaced: number;
}

const listedInstruction = /^\s*(?:\/\*)?([0-9a-f]{4,})(?:\*\/)?\s+([@A-Z].*)/;

const opcodeOf = (text: string) => /^(?:@\S+\s+)?([\w.]+)/.exec(text)?.[1] ?? '';

/** A kernel's instructions run from its label to the next function, whose addresses start again. */
function rowsOf(listing: string[], kernel: string) {
  const rows: { row: number; opcode: string }[] = [];
  const start = listing.findIndex((text) => text.trim() === `${kernel}:`);
  for (let row = start + 1; start >= 0 && row < listing.length; row++) {
    const [, address, text = ''] = listedInstruction.exec(listing[row] ?? '') ?? [];
    if (address === undefined) continue;
    if (rows.length > 0 && parseInt(address, 16) === 0) break;
    rows.push({ row, opcode: opcodeOf(text) });
  }
  return rows;
}

/** Undefined when the listing, with or without directives, does not show the step's kernel. */
export function placeSamples(
  listing: string,
  { kernel, instructions, total }: StepCounters,
): PlacedSamples | undefined {
  const rows = rowsOf(listing.split('\n'), kernel);
  if (rows.length === 0) return undefined;
  const partners = align(
    instructions.map(({ text }) => opcodeOf(text)),
    rows.map(({ opcode }) => opcode),
  );
  // An instruction that was only moved takes the first free row of its kind.
  const taken = new Set(partners.values());
  const free = new Map<string, number[]>();
  rows.forEach(({ opcode }, index) => {
    if (!free.has(opcode)) free.set(opcode, []);
    if (!taken.has(index)) free.get(opcode)?.push(index);
  });
  const placed: PlacedSamples = { byRow: new Map(), unplaced: total.samples };
  instructions.forEach((instruction, index) => {
    const partner = rows[partners.get(index) ?? free.get(opcodeOf(instruction.text))?.shift() ?? -1];
    if (!partner) return;
    placed.byRow.set(partner.row, instruction);
    placed.unplaced -= instruction.samples;
  });
  return placed;
}
