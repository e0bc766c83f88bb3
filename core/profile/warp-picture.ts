// Where one warp's lanes land: in sectors, or in banks.
import { bankBytes, bankCount, sectorBytes } from './hardware';
import type { AccessProfile } from './result';

/** A sector, a bank, or an address in constant memory. */
export interface Target {
  /** Of a sector or an address: its first byte. Of a bank: its number. */
  at: number;
  /** Of a sector: the bytes that are used, as shares of it. */
  used: { from: number; length: number }[];
  /** Of a bank: how many different words it is asked for. */
  depth: number;
  /** Something lies between it and the one before. */
  followsGap: boolean;
}

export interface WarpPicture {
  targets: Target[];
  /** For each active lane: its target, and how far along that it lands. */
  links: { lane: number; offset: number; target: number; along: number }[];
}

/** Of the access's first piece, which is what the hardware does at one time. */
export function pictureOf({ space, operation, pieceBytes, example }: AccessProfile): WarpPicture {
  const active = example.offsets.flatMap((offset, lane) => (offset === null ? [] : { lane, offset }));
  if (space === 'local') {
    const words = active.flatMap(({ offset }) =>
      Array.from({ length: Math.ceil(pieceBytes / bankBytes) }, (_, word) => Math.floor(offset / bankBytes) + word),
    );
    const asked = operation === 'atomic' ? words : [...new Set(words)];
    return {
      targets: Array.from({ length: bankCount }, (_, at) => ({
        at,
        used: [],
        depth: asked.filter((word) => word % bankCount === at).length,
        followsGap: false,
      })),
      links: active.map((each) => ({ ...each, target: Math.floor(each.offset / bankBytes) % bankCount, along: 0.5 })),
    };
  }
  const size = space === 'global' ? sectorBytes : pieceBytes;
  const startOf = (offset: number) => offset - (offset % size);
  const offsets = [...new Set(active.map(({ offset }) => offset))].sort((a, b) => a - b);
  const starts = [...new Set(offsets.map(startOf))];
  return {
    targets: starts.map((at, index) => ({
      at,
      used: offsets.flatMap((offset) =>
        startOf(offset) === at ? { from: (offset - at) / size, length: pieceBytes / size } : [],
      ),
      depth: 1,
      followsGap: index > 0 && starts[index - 1] !== at - size,
    })),
    links: active.map((each) => ({
      ...each,
      target: starts.indexOf(startOf(each.offset)),
      along: ((each.offset % size) + pieceBytes / 2) / size,
    })),
  };
}
