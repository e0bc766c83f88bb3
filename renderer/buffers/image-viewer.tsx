import { useLayoutEffect, useMemo, useRef, useState } from 'react';
import { type ColourScale, notFiniteColour, paletteColours } from '../../core/data/colour';
import { colouring } from '../../core/data/view/colouring';
import {
  colourScale,
  elementAt,
  fittedCamera,
  pannedCamera,
  pictureLayout,
  pointUnder,
  rowWidthProblem,
  visibleGrid,
  zoomedCamera,
} from '../../core/data/view/picture';
import { shortText } from '../../core/data/view/table';
import { elementCount, lanesOf } from '../../core/types/cl-type';
import { Select, TextField, useTheme } from '../ui';
import { Navigable, type Navigation, ZoomButtons } from '../ui/navigable';
import { drawTile, tileCanvas } from './draw-tile';
import { readTile, useRead } from './reads';
import { useElementText } from './use-element-text';
import { useSize } from '../ui/use-size';
import { ViewerFrame, type ViewerProps } from './viewer-frame';

const colourNames = { heat: 'Heat', grey: 'Grey', rgb: 'RGB', rgba: 'RGBA' };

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
  const [problem, setProblem] = useState<string>();
  const [screen, theme] = [useSize(frame), useTheme()];
  const { type, shape } = target;
  const picture = useMemo(() => pictureLayout({ type, shape }, state.flatWidth), [type, shape, state.flatWidth]);
  const camera = useMemo(
    () => state.camera ?? (screen && fittedCamera(picture, screen)),
    [state.camera, picture, screen],
  );
  const slice = state.slice ?? 0;
  const { choices, colours, asColour, lanes, palette } = colouring(target, picture, {
    ...state,
    isDifference: Boolean(numbers.minus),
  });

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
  const tile = useMemo(() => last && tileCanvas(last.pixels, last.input.grid), [last]);
  useLayoutEffect(() => {
    if (canvas.current && tile && last && camera && screen)
      drawTile(canvas.current, tile, last.input.grid, picture, camera, screen);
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

  function setWidth(text: string) {
    const refusal = rowWidthProblem(Number(text), elementCount(shape));
    setProblem(refusal);
    if (!refusal) update({ flatWidth: Number(text), camera: undefined });
  }

  function pick({ x, y }: { x: number; y: number }) {
    const picked = camera && screen && elementAt(picture, slice, pointUnder(camera, screen, x, y));
    if (picked !== undefined)
      update({ cursor: { index: picked * (picture.channels ?? 1), lane: 0 }, scroll: undefined });
  }

  const under = pointer && camera && screen && pointUnder(camera, screen, pointer.x, pointer.y);
  const index = under && elementAt(picture, slice, under);
  const value = useElementText(shown, index, picture.channels);
  const onlyLane = lanes.length === 1 && lanesOf(type)[lanes[0] ?? 0]?.name;

  return (
    <ViewerFrame
      read={summarised.failure ? summarised : read}
      problem={problem}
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
                onCommit={setWidth}
                onFocus={() => setProblem(undefined)}
              />
            </label>
          )}
          {!numbers.minus && (
            <Select
              label="Colours"
              value={colours}
              options={choices.map((choice) => ({ value: choice, label: colourNames[choice] }))}
              onChange={(chosen) => update({ colours: chosen })}
            />
          )}
          <ZoomButtons navigation={navigation} />
        </>
      }
    >
      <div className="image-viewer">
        <Navigable ref={frame} label="Image" navigation={navigation} onHover={setPointer} onPick={pick}>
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
