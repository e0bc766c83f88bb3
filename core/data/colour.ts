import { cellCounts, type Grid, numbersPerCell } from './analysis/cells';
import { type Interval, placeIn } from './view/interval';

export const palettes = ['heat', 'grey', 'diverging'] as const;

export type Palette = (typeof palettes)[number];

export interface ColourScale extends Interval {
  palette: Palette;
}

// Evenly spaced stops. `heat` samples viridis, which stays readable with any colour vision.
const stops: Record<Palette, number[]> = {
  heat: [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725],
  grey: [0x000000, 0xffffff],
  diverging: [0x2166ac, 0x67a9cf, 0xf2f2f2, 0xef8a62, 0xb2182b],
};

const notFinite = 0xff00d4;

export const cssColour = (rgb: number) => `#${rgb.toString(16).padStart(6, '0')}`;

export const notFiniteColour = cssColour(notFinite);

export const paletteColours = (palette: Palette) => stops[palette].map(cssColour);

export function colourAt(palette: Palette, share: number): number {
  const position = share * (stops[palette].length - 1);
  const [from = 0, to = from] = stops[palette].slice(Math.floor(position));
  const channel = (shift: number) => {
    const [a, b] = [(from >> shift) & 0xff, (to >> shift) & 0xff];
    return Math.round(a + (b - a) * (position % 1)) << shift;
  };
  return channel(16) | channel(8) | channel(0);
}

/** The value furthest from zero in one cell of any plane. */
function extreme(planes: Float64Array[], at: number): number {
  let furthest = 0;
  for (const cells of planes) {
    if (-cells[at]! > Math.abs(furthest)) furthest = cells[at]!;
    if (cells[at + 1]! > Math.abs(furthest)) furthest = cells[at + 1]!;
  }
  return furthest;
}

/**
 * RGBA pixels, one for each cell. One plane's means go through the palette, and those of three or four are red, green,
 * blue and alpha. `diverging` shows the largest value of any plane instead, so that a lone difference stays visible.
 */
export function paintCells(planes: Float64Array[], grid: Grid, scale: ColourScale): Uint8Array {
  const { palette } = scale;
  const { across, down } = cellCounts(grid);
  const pixels = new Uint8ClampedArray(across * down * 4).fill(0xff);
  const colours = Int32Array.from({ length: 256 }, (_, level) => colourAt(palette, level / 255));
  const levelOf = (value: number) => 255 * placeIn(scale, value);
  const colourOf = (value: number) => colours[Math.max(0, Math.min(255, Math.round(levelOf(value))))]!;
  const paint = (pixel: number, rgb: number) => {
    pixels[4 * pixel] = rgb >> 16;
    pixels[4 * pixel + 1] = (rgb >> 8) & 0xff;
    pixels[4 * pixel + 2] = rgb & 0xff;
  };
  for (let y = 0, pixel = 0; y < down; y++) {
    const rows = Math.min(grid.cellHeight, grid.height - y * grid.cellHeight);
    for (let x = 0; x < across; x++, pixel++) {
      const count = rows * Math.min(grid.cellWidth, grid.width - x * grid.cellWidth);
      const at = pixel * numbersPerCell;
      if (!planes.every((cells) => Number.isFinite(cells[at + 2]))) paint(pixel, notFinite);
      else if (palette === 'diverging') paint(pixel, colourOf(extreme(planes, at)));
      else if (planes.length === 1) paint(pixel, colourOf(planes[0]![at + 2]! / count));
      else planes.forEach((cells, plane) => (pixels[4 * pixel + plane] = levelOf(cells[at + 2]! / count)));
    }
  }
  return new Uint8Array(pixels.buffer);
}
