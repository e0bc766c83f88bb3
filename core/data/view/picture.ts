import { maxCells } from '../../contract/buffers';
import { formatCount } from '../../format';
import { elementCount, lanesOf } from '../../types/cl-type';
import type { Grid } from '../analysis/cells';
import type { ColourScale, Palette } from '../colour';
import type { Summary } from '../results';
import { integerLimits, isFloat } from '../scalar';
import type { DataTarget } from '../source';
import { clamp } from './span';

/** A buffer as a stack of pictures. */
export interface PictureLayout {
  width: number;
  height: number;
  slices: number;
  /** The last dimension, when it holds a pixel's colours. */
  channels?: number;
  /** Whether a pixel has red, green and blue. */
  hasColour: boolean;
}

function squarestWidth(count: number): number {
  let height = Math.floor(Math.sqrt(count));
  while (count % height !== 0) height--;
  return count / height;
}

/** Why a flat buffer cannot be folded into rows of this width. */
export function rowWidthProblem(width: number, count: number): string | undefined {
  const fits = Number.isInteger(width) && width > 0 && count % width === 0;
  return fits ? undefined : `The width must divide ${formatCount(count)}.`;
}

/** A flat buffer is folded into rows of `flatWidth`, or else as nearly square as its length allows. */
export function pictureLayout({ type, shape }: DataTarget, flatWidth?: number): PictureLayout {
  const [count, lanes] = [elementCount(shape), type.kind === 'numeric' ? type.width : 0];
  const last = shape.at(-1) ?? 1;
  const channels =
    lanes === 1 && shape.length === 3 && (last === 3 || last === 4) && (shape[1] ?? 0) > 4 ? last : undefined;
  const flat = () => (flatWidth && !rowWidthProblem(flatWidth, count) ? flatWidth : squarestWidth(count));
  const width = shape.length === 1 ? flat() : (shape.at(channels ? -2 : -1) ?? 1);
  const height = shape.at(channels ? -3 : -2) ?? count / width;
  const hasColour = channels !== undefined || lanes === 3 || lanes === 4;
  return { width, height, slices: count / (width * height * (channels ?? 1)), channels, hasColour };
}

/** The element at the middle of the screen, and screen pixels for each element. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

export interface Size {
  width: number;
  height: number;
}

const maxZoom = 128;

export const fittedCamera = ({ width, height }: Size, screen: Size): Camera => ({
  x: width / 2,
  y: height / 2,
  zoom: Math.min(screen.width / width, screen.height / height, maxZoom),
});

export const pointUnder = (camera: Camera, screen: Size, x: number, y: number) => ({
  x: camera.x + (x - screen.width / 2) / camera.zoom,
  y: camera.y + (y - screen.height / 2) / camera.zoom,
});

/** The index of the pixel at a point of the picture. Missing outside it. */
export function elementAt({ width, height }: Size, slice: number, { x, y }: { x: number; y: number }) {
  const isInside = x >= 0 && y >= 0 && x < width && y < height;
  return isInside ? (slice * height + Math.floor(y)) * width + Math.floor(x) : undefined;
}

export const pannedCamera = (camera: Camera, picture: Size, right: number, down: number): Camera => ({
  x: clamp(camera.x + right / camera.zoom, 0, picture.width),
  y: clamp(camera.y + down / camera.zoom, 0, picture.height),
  zoom: camera.zoom,
});

/** Keeps still what is under the screen's point (x, y). Zooming out ends with the whole picture, which is no camera. */
export function zoomedCamera(
  camera: Camera,
  picture: Size,
  screen: Size,
  factor: number,
  x: number,
  y: number,
): Camera | undefined {
  const zoom = Math.min(camera.zoom * factor, maxZoom);
  if (zoom <= fittedCamera(picture, screen).zoom) return undefined;
  const still = { ...pointUnder(camera, screen, x, y), zoom };
  return pannedCamera(still, picture, screen.width / 2 - x, screen.height / 2 - y);
}

/** The elements on screen, in cells of about a pixel. Cells keep their bounds while the picture is dragged. */
export function visibleGrid(picture: PictureLayout, slice: number, camera: Camera, screen: Size): Grid {
  const pixelsPerCell = Math.max(1, Math.sqrt((1.1 * screen.width * screen.height) / maxCells));
  const cell = Math.ceil(pixelsPerCell / camera.zoom);
  const [from, to] = [pointUnder(camera, screen, 0, 0), pointUnder(camera, screen, screen.width, screen.height)];
  const cover = (low: number, high: number, extent: number) => {
    const first = Math.floor(clamp(low, 0, extent - 1) / cell) * cell;
    return [first, clamp(Math.ceil(high / cell) * cell, first + 1, extent) - first] as const;
  };
  const [[left, width], [top, height]] = [cover(from.x, to.x, picture.width), cover(from.y, to.y, picture.height)];
  const start = (slice * picture.height + top) * picture.width + left;
  return { start, pitch: picture.width, width, height, cellWidth: cell, cellHeight: cell };
}

/** Colours take their type's own range when the data is within it. A difference is centred on zero. */
export function colourScale(target: DataTarget, summary: Summary, palette: Palette, asColour: boolean): ColourScale {
  const [low, high] = [Number(summary.min ?? 0), Number(summary.max ?? 0)];
  if (palette === 'diverging') return { palette, low: -Math.max(-low, high), high: Math.max(-low, high) };
  const scalar = lanesOf(target.type)[0]?.scalar ?? 'float';
  const full = isFloat(scalar) ? 1 : scalar === 'ushort' ? 0xffff : Math.min(Number(integerLimits(scalar)[1]), 0xff);
  return asColour && low >= 0 && high <= full ? { palette, low: 0, high: full } : { palette, low, high };
}
