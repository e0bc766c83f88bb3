// What the recorder and the emulator both say.
import { fileName } from '../pad/names';
import type { RemarkSite } from '../run/report';
import { actorOf, capitalised } from './words';

/** Such as ` at line 4`. The file is named where it is not that of `beside`. */
export const atLine = ({ file, line }: RemarkSite, beside: RemarkSite) =>
  file ? ` at ${file === beside.file ? 'line ' : `${fileName(file)}:`}${line}` : '';

export const forbiddenAccess = 'a buffer whose "access" forbids it. Change the access in the pad.';
export const misalignedEffect = 'That is undefined, and GPUs fault on it.';
export const sameBarrier = 'All of a group must reach the same one.';

export const raceDoubts = {
  firstGuess: 'This is safe if the value read is only the first guess of a compare-and-swap loop.',
  ordered:
    'One of them depends on an atomic that follows the other, and Check cannot tell whether that orders the two.',
};

export const raceSentence = (first: RemarkSite, other: RemarkSite, element: string) =>
  `${capitalised(actorOf(first))} ${first.action} ${element}${atLine(first, first)}, and ${actorOf(other)} ${other.action} it${atLine(other, first)}.`;

export interface Race {
  isLocal: boolean;
  hasRead: boolean;
  isInGroup: boolean;
  /** The group size that Check chose, for a launch of several dimensions that gives none. */
  chosenGroup?: number[];
}

export function raceRemedy({ isLocal, hasRead, isInGroup, chosenGroup }: Race): string {
  if (!isInGroup)
    return 'They are in different groups, which no barrier orders: use an atomic, another buffer or a second launch.';
  const remedy = hasRead
    ? `put barrier(CLK_${isLocal ? 'LOCAL' : 'GLOBAL'}_MEM_FENCE) between them, or use an atomic`
    : 'give each its own element, or use an atomic';
  const choice = chosenGroup
    ? ` With no local size, groups of ${chosenGroup.join(' × ')} were used: set it if the kernel needs others.`
    : '';
  return `Nothing orders the two: ${remedy}.${choice}`;
}

export const relianceSentence = (kernel: string | undefined, buffer: string) =>
  `${kernel} relies on ${buffer} starting as zeros, which it does here. A host program has to clear it. To say that this is meant, set "init": { "fill": 0 }.`;
