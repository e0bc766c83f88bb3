// How a profile is put in words, in the terminal and in the window.
import { formatCount, plural } from '../format';
import type { SourceLine } from '../nvidia/listing';
import type { AccessProfile, LoopProfile, Profile, SharedSpace, StepProfile } from './result';

export const lineKey = ({ file, line }: SourceLine) => `${line} ${file}`;

export const byPlace = (a: SourceLine, b: SourceLine) =>
  a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;

export const onLine = <Entry extends SourceLine>(entries: readonly Entry[], { file, line }: SourceLine) =>
  entries.filter((each) => each.line === line && each.file === file);

export const unitNames: Record<SharedSpace, [string, string]> = {
  global: ['sector', 'sectors'],
  local: ['pass', 'passes'],
  constant: ['address', 'addresses'],
};

const rounded = (mean: number) => Number(mean.toFixed(mean < 100 ? 1 : 0));
export const meanText = (mean: number) => formatCount(rounded(mean));
export const shareText = (share: number) => (share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`);
export const unitsText = (space: SharedSpace, count: number) => plural(rounded(count), ...unitNames[space]);

/** Such as `32 sectors a warp, where 4 would do`. */
export function costText({ space, units, ideal, requests }: AccessProfile): string {
  const [own, least] = [units / requests, ideal / requests];
  const text = `${unitsText(space, own)} a warp`;
  return rounded(own) > rounded(least) ? `${text}, where ${meanText(least)} would do` : text;
}

export function strideText({ strideBytes, example }: AccessProfile): string {
  if (example.offsets.filter((offset) => offset !== null).length < 2) return 'one lane';
  if (strideBytes === undefined) return 'scattered';
  return strideBytes === 0 ? 'shared' : `${formatCount(strideBytes)} B`;
}

export const turnsText = ({ leastTurns, meanTurns, mostTurns }: LoopProfile) =>
  leastTurns === mostTurns
    ? plural(mostTurns, 'turn')
    : `${formatCount(leastTurns)} to ${formatCount(mostTurns)} turns, ${meanText(meanTurns)} on average`;

/** The most wasteful first, and then the most costly. */
export const rankedLines = ({ lines }: StepProfile) =>
  lines.toSorted((a, b) => Math.round(1000 * (b.wasteShare - a.wasteShare)) || b.costShare - a.costShare);

export const stepText = ({ global, local, launches }: StepProfile) =>
  `${global.map(formatCount).join(' × ')} in groups of ${local.join(' × ')}${launches > 1 ? `, ${formatCount(launches)} launches` : ''}`;

export const sampledText = ({ margin = 0 }: StepProfile) =>
  `Sampled, to within ${Math.max(2, Math.ceil(100 * margin))}% of a full count.`;

export function sourceText({ isModelled, warpWidth }: Profile): string {
  const asked = 'Counts of what the source asks for; a compiler may merge or move accesses.';
  if (warpWidth !== 32) return `${asked} Sectors and banks are an NVIDIA GPU's, with warps of ${warpWidth} lanes.`;
  return isModelled ? `${asked} Warps, sectors and banks are what an NVIDIA GPU would have with this launch.` : asked;
}

export const totalOf = ({ accesses }: StepProfile, space: SharedSpace, key: 'units' | 'ideal') =>
  accesses.reduce((total, access) => total + (access.space === space ? access[key] : 0), 0);

/** Text in backticks is code. Gives the parts in turn: plain, code, plain. */
export const partsOf = (message: string) => message.split('`');
