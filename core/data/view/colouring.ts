import { lanesOf } from '../../types/cl-type';
import { rgbaLanes } from '../image';
import type { DataTarget } from '../source';
import type { PictureLayout } from './picture';

const allColours = ['heat', 'grey', 'rgb', 'rgba'] as const;
export type Colours = (typeof allColours)[number];

interface Wishes {
  colours?: Colours;
  /** Missing for all of them. */
  lane?: number;
  isDifference: boolean;
}

/** The ways in which a picture can be coloured, the one in effect, and the lanes and palette that it takes. */
export function colouring(target: DataTarget, picture: PictureLayout, { colours: wanted, lane, isDifference }: Wishes) {
  const laneCount = picture.channels ?? lanesOf(target.type).length;
  const canColour = picture.hasColour && lane === undefined && !isDifference;
  const choices = allColours.slice(0, canColour ? laneCount : 2);
  const colours = choices.find((choice) => choice === wanted) ?? (canColour ? 'rgb' : target.image ? 'grey' : 'heat');
  const asColour = colours === 'rgb' || colours === 'rgba';
  // A difference in any of a pixel's first lanes must show.
  const firstLanes = Array.from({ length: Math.min(laneCount, 4) }, (_, index) => index);
  const plain = lane === undefined ? (isDifference ? firstLanes : [0]) : [lane];
  const lanes = asColour ? rgbaLanes(target.image?.order).slice(0, colours.length) : plain;
  const palette = isDifference ? 'diverging' : asColour ? 'grey' : colours;
  return { choices, colours, asColour, lanes, palette } as const;
}
