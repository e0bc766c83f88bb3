// Just enough drawing for the gallery's pictures.
import { writeFileSync } from 'node:fs';
import { encode } from 'fast-png';

/** @typedef {ArrayLike<number>} Colour Red, green and blue, from 0 to 255. */
/** @typedef {[x: number, y: number]} Point */

export const [width, height] = [480, 240];

export const colours = {
  ground: [20, 22, 40],
  faint: [70, 76, 122],
  blue: [133, 144, 255],
  teal: [62, 207, 192],
  amber: [240, 166, 74],
  pink: [242, 119, 176],
};

const stops = [colours.ground, [62, 66, 170], [110, 124, 250], colours.teal, [255, 228, 150]];
/** @param {number} share */
const clamp = (share) => Math.min(1, Math.max(0, share));
/** @type {(from: Colour, to: Colour, share: number) => Colour} */
const mix = (from, to, share) => Array.from(from, (value, channel) => value + ((to[channel] ?? 0) - value) * share);

/**
 * From the ground at 0 to the brightest colour at 1, in few enough steps to compress well.
 * @param {number} share
 */
export function ramp(share) {
  const place = (Math.round(clamp(share) * 64) / 64) * (stops.length - 1);
  const stop = Math.min(Math.floor(place), stops.length - 2);
  return mix(stops[stop] ?? [], stops[stop + 1] ?? [], place - stop);
}

export class Picture {
  data = Uint8ClampedArray.from({ length: width * height * 3 }, (_, at) => colours.ground[at % 3] ?? 0);

  /**
   * Fills a shape, with smooth edges.
   * @param {[Point, Point]} bounds
   * @param {Colour} colour
   * @param {(x: number, y: number) => number} distance Negative inside the shape.
   */
  shape([[left, top], [right, bottom]], colour, distance) {
    for (let y = Math.max(0, Math.floor(top - 1)); y < Math.min(height, bottom + 1); y++) {
      for (let x = Math.max(0, Math.floor(left - 1)); x < Math.min(width, right + 1); x++) {
        const pixel = this.data.subarray(3 * (y * width + x), 3 * (y * width + x + 1));
        pixel.set(mix(pixel, colour, clamp(0.5 - distance(x + 0.5, y + 0.5))));
      }
    }
  }

  /** @type {(left: number, top: number, across: number, down: number, colour: Colour) => void} */
  box(left, top, across, down, colour) {
    const radius = Math.min(3, down / 2);
    /** @type {(at: number, from: number, size: number) => number} */
    const beyond = (at, from, size) => Math.max(0, Math.abs(at - from - size / 2) - size / 2 + radius);
    this.shape(
      [
        [left, top],
        [left + across, top + down],
      ],
      colour,
      (x, y) => Math.hypot(beyond(x, left, across), beyond(y, top, down)) - radius,
    );
  }

  /** @type {(from: Point, to: Point, radius: number, colour: Colour) => void} */
  line([ax, ay], [bx, by], radius, colour) {
    const [dx, dy] = [bx - ax, by - ay];
    /** @type {[Point, Point]} */
    const bounds = [
      [Math.min(ax, bx) - radius, Math.min(ay, by) - radius],
      [Math.max(ax, bx) + radius, Math.max(ay, by) + radius],
    ];
    this.shape(bounds, colour, (x, y) => {
      const along = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1));
      return Math.hypot(x - ax - along * dx, y - ay - along * dy) - radius;
    });
  }

  /** @type {(centre: Point, radius: number, colour: Colour) => void} */
  dot(centre, radius, colour) {
    this.line(centre, centre, radius, colour);
  }

  /** @type {(values: number[], baseline: number, scale: number, colour: Colour) => void} */
  curve(values, baseline, scale, colour) {
    /** @type {(index: number) => Point} */
    const at = (index) => [28 + ((width - 56) * index) / (values.length - 1), baseline - scale * (values[index] ?? 0)];
    for (let index = 1; index < values.length; index++) this.line(at(index - 1), at(index), 1.2, colour);
  }

  /**
   * Each pixel is the mean of `fineness` x `fineness` samples.
   * @param {number} fineness
   * @param {(x: number, y: number) => Colour} colourAt
   */
  paint(fineness, colourAt) {
    this.data.forEach((_, at) => {
      const [x, y] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
      let sum = 0;
      for (let sample = 0; sample < fineness ** 2; sample++)
        sum += colourAt(x * fineness + (sample % fineness), y * fineness + Math.floor(sample / fineness))[at % 3] ?? 0;
      this.data[at] = sum / fineness ** 2;
    });
  }

  /** @param {string} path */
  save(path) {
    writeFileSync(path, encode({ width, height, data: this.data, channels: 3 }, { zlib: { level: 9 } }));
  }
}
