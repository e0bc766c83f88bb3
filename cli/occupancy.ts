import type { Command } from 'commander';
import { formatBytes, plural } from '../core/format';
import { architectureNames, findArchitecture, maxGroupSize, maxRegisters } from '../core/nvidia/architectures';
import { formatOccupancy, largestGroup, occupancyOn } from '../core/nvidia/occupancy';
import { bestGroupSizes, describeLimiters, nextSteps } from '../core/nvidia/occupancy-advice';
import { Refusal } from '../core/outcome';
import { type Answer, answerWith } from './command';
import { colour, paragraphs } from './print/text';

interface OccupancyOptions {
  arch: string;
  registers: string;
  localBytes: string;
  groupSize: string;
}

function wholeNumber(flag: string, text: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new Refusal(`${flag} takes a whole number ${range}, not "${text}".`);
}

function calculate(options: OccupancyOptions): Answer {
  const architecture = findArchitecture(options.arch);
  if (!architecture)
    throw new Refusal(
      `The architecture "${options.arch}" is unknown. The known ones are ${architectureNames.join(', ')}.`,
    );
  const demand = {
    registers: wholeNumber('--registers', options.registers, 0, maxRegisters),
    localBytes: wholeNumber('--local-bytes', options.localBytes, 0),
    groupSize: wholeNumber('--group-size', options.groupSize, 1, maxGroupSize),
  };
  const result = occupancyOn(architecture, demand);
  const advice = {
    nextSteps: nextSteps(architecture, demand),
    bestGroupSizes: bestGroupSizes(architecture, demand),
    largestGroup:
      demand.localBytes > architecture.maxGroupLocalBytes ? 0 : largestGroup(options.arch, demand.registers),
  };
  const facts = [
    `Theoretical occupancy on ${architecture.name}: ${colour.bold(formatOccupancy(result))}, limited by ${describeLimiters(result)}`,
    result.activeGroups === 0
      ? 'Such a group cannot launch.'
      : `A compute unit holds ${plural(result.activeGroups, 'group')}, which is ${result.activeWarps} of ${result.maxWarps} warps.`,
  ];
  const sizes = advice.largestGroup
    ? `Best group sizes: ${advice.bestGroupSizes.join(', ')}\nLargest group that can launch: ${advice.largestGroup}`
    : `A group can have at most ${formatBytes(architecture.maxGroupLocalBytes)} of local memory.`;
  return {
    outcome: { status: 'ok' },
    json: { ...result, ...advice },
    text: () => paragraphs(facts.join('\n'), advice.nextSteps.join('\n'), sizes),
  };
}

export function addOccupancy(program: Command): void {
  const command = program
    .command('occupancy')
    .description("calculate an NVIDIA GPU's theoretical occupancy")
    .requiredOption('--arch <sm_XX>', 'the architecture, such as sm_90')
    .requiredOption('--registers <count>', 'registers for each work-item')
    .option('--local-bytes <bytes>', 'local memory for each work-group', '0')
    .requiredOption('--group-size <count>', 'work-items in a work-group');
  answerWith(command, calculate);
}
