import { formatCount } from '../../core/format';
import type { AccessProfile } from '../../core/profile/result';
import { pictureOf } from '../../core/profile/warp-picture';
import { unitsText } from '../../core/profile/words';

const [width, height] = [384, 60];
const lanes = { height: 7 };
const targets = { top: 26, height: 12, widest: 96 };
const stackHeight = height - targets.top;

/** One warp's lanes above the sectors or banks that they touch. */
export function WarpView({ access }: { access: AccessProfile }) {
  const { space, example, buffer, pieceBytes, bytesPerLane } = access;
  const picture = pictureOf(access);
  const laneWidth = width / example.offsets.length;
  const placesFor = (count: number) =>
    count + picture.targets.slice(0, count).filter(({ followsGap }) => followsGap).length / 4;
  const places = placesFor(picture.targets.length);
  const step = Math.min(targets.widest, width / places);
  const lefts = picture.targets.map((_, at) => (width - step * places) / 2 + step * (placesFor(at + 1) - 1));
  const deepest = Math.max(...picture.targets.map(({ depth }) => depth));
  const wordHeight = Math.min(targets.height, stackHeight / deepest);
  const leastDepth = (example.ideal * pieceBytes) / bytesPerLane;
  const below = { global: '32-byte sectors', local: 'the 32 banks', constant: 'addresses' }[space];
  const pieces = bytesPerLane > pieceBytes ? `, for ${bytesPerLane / pieceBytes} pieces like this one` : '';
  const caption = `Warp ${example.warp} of group (${example.group.join(', ')}): lanes above, ${below} below. ${unitsText(space, example.units)}${pieces}.`;
  return (
    <figure className={space !== 'local' && example.units > example.ideal ? 'warp-view is-wasteful' : 'warp-view'}>
      <svg
        viewBox={`0 0 ${width} ${space === 'local' ? height : targets.top + targets.height + 1}`}
        role="img"
        aria-label={caption}
      >
        {picture.links.map(({ lane, target, along }) => (
          <line
            key={lane}
            x1={(lane + 0.5) * laneWidth}
            y1={lanes.height}
            x2={(lefts[target] ?? 0) + along * step}
            y2={targets.top}
          />
        ))}
        {example.offsets.map((offset, lane) => (
          <rect
            key={lane}
            className={offset === null ? 'warp-empty' : 'warp-lane'}
            x={lane * laneWidth + 1}
            y={0.5}
            width={laneWidth - 2}
            height={lanes.height}
            rx={1.5}
          >
            <title>{`Lane ${lane}: ${offset === null ? 'idle' : `byte ${formatCount(offset)} of ${buffer}`}`}</title>
          </rect>
        ))}
        {picture.targets.map(({ at, used, depth }, index) => (
          <g key={at} className="warp-target" transform={`translate(${lefts[index]} ${targets.top})`}>
            <title>
              {space === 'local' ? `Bank ${at} is asked for ${depth}` : `From byte ${formatCount(at)} of ${buffer}`}
            </title>
            <rect className="warp-empty" x={0.5} width={step - 1} height={targets.height} />
            {used.map(({ from, length }) => (
              <rect
                key={from}
                className="warp-used"
                x={0.5 + from * (step - 1)}
                width={length * (step - 1)}
                height={targets.height}
              />
            ))}
            {space === 'local' &&
              Array.from({ length: depth }, (_, word) => (
                <rect
                  key={word}
                  className={word < leastDepth ? 'warp-used' : 'warp-used is-wasteful'}
                  x={0.5}
                  y={word * wordHeight}
                  width={step - 1}
                  height={0.85 * wordHeight}
                />
              ))}
          </g>
        ))}
      </svg>
      <figcaption className="muted" aria-hidden>
        {caption}
      </figcaption>
    </figure>
  );
}
