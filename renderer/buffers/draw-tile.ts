import { cellCounts, type Grid } from '../../core/data/analysis/cells';
import { type Camera, pointUnder, type Size } from '../../core/data/view/picture';
import { token } from '../ui';

export function tileCanvas(pixels: Uint8Array, grid: Grid): OffscreenCanvas {
  const { across, down } = cellCounts(grid);
  const canvas = new OffscreenCanvas(across, down);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(pixels), across, down), 0, 0);
  return canvas;
}

/** The last tile goes where it belongs under the present camera, so that panning and zooming never wait for a read. */
export function drawTile(
  canvas: HTMLCanvasElement,
  tile: OffscreenCanvas,
  grid: Grid,
  picture: Size,
  camera: Camera,
  screen: Size,
): void {
  const [width, height] = [Math.round(screen.width * devicePixelRatio), Math.round(screen.height * devicePixelRatio)];
  // Setting a size makes a new surface, even when it is the same size.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) return;
  context.clearRect(0, 0, width, height);
  const origin = pointUnder(camera, screen, 0, 0);
  const scale = camera.zoom * devicePixelRatio;
  const [x, y] = [
    (grid.start % grid.pitch) - origin.x,
    (Math.floor(grid.start / grid.pitch) % picture.height) - origin.y,
  ];
  const [across, down] = [grid.width / grid.cellWidth, grid.height / grid.cellHeight];
  context.strokeStyle = token('--border-strong');
  context.strokeRect(
    -origin.x * scale - 0.5,
    -origin.y * scale - 0.5,
    picture.width * scale + 1,
    picture.height * scale + 1,
  );
  context.imageSmoothingEnabled = false;
  context.drawImage(
    tile,
    0,
    0,
    across,
    down,
    x * scale,
    y * scale,
    Math.max(grid.width * scale, 1),
    Math.max(grid.height * scale, 1),
  );
}
