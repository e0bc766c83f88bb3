import { useLayoutEffect, useMemo, useRef, useState } from 'react';
import { cellCounts, type Grid } from '../../core/data/analysis/cells';
import { type ColourScale, notFiniteColour, paletteColours } from '../../core/data/colour';
import { rgbaLanes } from '../../core/data/image';
import {
  type Camera,
  colourScale,
  fittedCamera,
  pannedCamera,
  type PictureLayout,
  pictureLayout,
  pointUnder,
  type Size,
  visibleGrid,
  zoomedCamera,
} from '../../core/data/view/picture';
import { shortText } from '../../core/data/view/table';
import { lanesOf } from '../../core/types/cl-type';
import { Select, TextField, token, useTheme } from '../ui';
import { Navigable, type Navigation, ZoomButtons } from './navigable';
import { readTile, useRead } from './reads';
import type { Shown } from './store';
import { useElementText } from './use-element-text';
import { useSize } from './use-size';
import { ViewerFrame, type ViewerProps } from './viewer-frame';

const colourChoices = [
  { value: 'heat', label: 'Heat' },
  { value: 'grey', label: 'Grey' },
  { value: 'rgb', label: 'RGB' },
  { value: 'rgba', label: 'RGBA' },
] as const;

function toCanvas(pixels: Uint8Array, grid: Grid): OffscreenCanvas {
  const { across, down } = cellCounts(grid);
  const canvas = new OffscreenCanvas(across, down);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(pixels), across, down), 0, 0);
  return canvas;
}

/** The last tile goes where it belongs under the present camera, so that panning and zooming never wait for a read. */
function draw(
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

function colouring({ target, state, numbers }: Shown, picture: PictureLayout) {
  const laneCount = picture.channels ?? lanesOf(target.type).length;
  const canColour = picture.hasColour && state.lane === undefined && !numbers.minus;
  const choices = colourChoices.slice(0, canColour ? laneCount : 2);
  const colours =
    choices.find(({ value }) => value === state.colours)?.value ?? (canColour ? 'rgb' : target.image ? 'grey' : 'heat');
  const asColour = colours === 'rgb' || colours === 'rgba';
  // A difference in any of a pixel's first lanes must show.
  const allLanes = Array.from({ length: Math.min(laneCount, 4) }, (_, lane) => lane);
  const plain = state.lane === undefined ? (numbers.minus ? allLanes : [0]) : [state.lane];
  const lanes = asColour ? rgbaLanes(target.image?.order).slice(0, colours.length) : plain;
  return {
    choices,
    colours,
    asColour,
    lanes,
    palette: numbers.minus ? 'diverging' : asColour ? 'grey' : colours,
  } as const;
}

function Legend({ scale: { palette, low, high }, hasNonFinite }: { scale: ColourScale; hasNonFinite: boolean }) {
  return (
    <div className="colour-legend mono muted" role="group" aria-label="Colour scale">
      <span>{shortText(high)}</span>
      <span
        className="colour-ramp"
        style={{ background: `linear-gradient(to top, ${paletteColours(palette).join()})` }}
      />
      <span>{shortText(low)}</span>
      {hasNonFinite && (
        <span className="colour-key" style={{ borderColor: notFiniteColour }}>
          NaN, inf
        </span>
      )}
    </div>
  );
}

export function ImageViewer({ shown, summarised }: ViewerProps) {
  const { target, state, numbers, update } = shown;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const [screen, theme] = [useSize(frame), useTheme()];
  const { type, shape } = target;
  const picture = useMemo(() => pictureLayout({ type, shape }, state.flatWidth), [type, shape, state.flatWidth]);
  const camera = useMemo(
    () => state.camera ?? (screen && fittedCamera(picture, screen)),
    [state.camera, picture, screen],
  );
  const slice = state.slice ?? 0;
  const { choices, colours, asColour, lanes, palette } = colouring(shown, picture);

  // The scale comes from the summary, so the tile waits for the summary of the same numbers.
  const covered = summarised.last;
  const isCovered = JSON.stringify(covered?.input) === JSON.stringify({ ...numbers, lane: state.lane });
  const read = useRead(
    readTile,
    covered && isCovered && screen && camera
      ? {
          ...numbers,
          lanes,
          channels: picture.channels,
          grid: visibleGrid(picture, slice, camera, screen),
          scale: colourScale(target, covered.summary, palette, asColour),
        }
      : undefined,
  );
  const { last } = read;
  const tile = useMemo(() => last && toCanvas(last.pixels, last.input.grid), [last]);
  useLayoutEffect(() => {
    if (canvas.current && tile && last && camera && screen)
      draw(canvas.current, tile, last.input.grid, picture, camera, screen);
  }, [tile, last, picture, camera, screen, theme]);

  const navigation: Navigation = {
    zoom: (factor, point) =>
      camera &&
      screen &&
      update({
        camera: zoomedCamera(
          camera,
          picture,
          screen,
          factor,
          point?.x ?? screen.width / 2,
          point?.y ?? screen.height / 2,
        ),
      }),
    pan: (right, down) => camera && update({ camera: pannedCamera(camera, picture, right, down) }),
    fit: () => update({ camera: undefined }),
  };

  const under = pointer && camera && screen && pointUnder(camera, screen, pointer.x, pointer.y);
  const isInside = under && under.x >= 0 && under.y >= 0 && under.x < picture.width && under.y < picture.height;
  const index = isInside
    ? (slice * picture.height + Math.floor(under.y)) * picture.width + Math.floor(under.x)
    : undefined;
  const value = useElementText(shown, index, picture.channels);
  const onlyLane = lanes.length === 1 && lanesOf(type)[lanes[0] ?? 0]?.name;

  return (
    <ViewerFrame
      read={summarised.failure ? summarised : read}
      readout={value ?? `${picture.width} wide, ${picture.height} high${onlyLane ? `, lane ${onlyLane}` : ''}`}
      controls={
        <>
          {picture.slices > 1 && (
            <label className="row">
              <span className="muted">Slice</span>
              <input
                type="range"
                min={0}
                max={picture.slices - 1}
                value={slice}
                onChange={(event) => update({ slice: event.target.valueAsNumber })}
              />
              <span className="mono" aria-hidden style={{ width: `${String(picture.slices).length}ch` }}>
                {slice}
              </span>
            </label>
          )}
          {shape.length === 1 && (
            <label className="row" title="Elements in a row. It must divide the buffer’s length.">
              <span className="muted">Width</span>
              <TextField
                className="flat-width"
                label="Width"
                mono
                value={String(picture.width)}
                onCommit={(text) => update({ flatWidth: Number(text), camera: undefined })}
              />
            </label>
          )}
          {!numbers.minus && (
            <Select
              label="Colours"
              value={colours}
              options={choices}
              onChange={(chosen) => update({ colours: chosen })}
            />
          )}
          <ZoomButtons navigation={navigation} />
        </>
      }
    >
      <div className="image-viewer">
        <Navigable ref={frame} label="Image" navigation={navigation} onHover={setPointer}>
          <canvas ref={canvas} role="img" aria-label={`Picture of ${numbers.buffer}`} />
        </Navigable>
        {!asColour && covered && (
          <Legend
            scale={colourScale(target, covered.summary, palette, false)}
            hasNonFinite={covered.summary.nanCount + covered.summary.infinityCount > 0}
          />
        )}
      </div>
    </ViewerFrame>
  );
}
