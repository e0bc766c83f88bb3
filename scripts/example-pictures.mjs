// Draws the gallery's pictures from each example's real output. Build first: node scripts/build.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { colours, height, Picture, ramp, width } from './picture.mjs';

const root = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'clpad-pictures-'));
const { blue, teal, amber, pink, faint } = colours;

/**
 * Runs an example, and gives the values in the named buffers.
 * @template {string} Name
 * @param {string} id
 * @param {Record<Name, new (bytes: ArrayBuffer) => Iterable<number>>} types
 * @param {Record<string, number>} settings
 * @returns {Record<Name, number[]>}
 */
function run(id, types, settings = {}) {
  const folder = join(root, 'assets/examples', id);
  const { open } = JSON.parse(readFileSync(join(folder, 'example.json'), 'utf8'));
  /** @param {string} name */
  const pathOf = (name) => join(scratch, `${name}.bin`);
  const flags = [
    ...Object.keys(types).flatMap((name) => ['--save', `${name}=${pathOf(name)}`]),
    ...Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]),
  ];
  execFileSync(process.execPath, [join(root, 'dist/cli/clpad.cjs'), 'run', join(folder, open), ...flags]);
  const buffers = Object.entries(types).map(([name, Type]) => [
    name,
    [...new Type(Uint8Array.from(readFileSync(pathOf(name))).buffer)],
  ]);
  return Object.fromEntries(buffers);
}

const [F32, F64, U8, U32] = [Float32Array, Float64Array, Uint8Array, Uint32Array];

/** @param {number[]} values */
function shares(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return Array.from(values, (value) => (value - low) / (high - low));
}

/**
 * Square matrices side by side. `gapEvery` parts them into tiles.
 * @param {Picture} picture
 * @param {number[][]} all
 * @param {number} side
 */
function matrices(picture, all, side, gapEvery = Infinity) {
  const size = all.length === 2 ? 168 : 126;
  const gap = (width - all.length * size) / (all.length + 1);
  const cell = size / side;
  /** @param {number} index */
  const offset = (index) => index * cell + (Math.floor(index / gapEvery) - 1 || 0) * (gapEvery < side ? 4 : 0);
  all.forEach((values, at) =>
    shares(values).forEach((share, index) => {
      const [x, y] = [
        gap + at * (size + gap) + offset(index % side),
        (height - size) / 2 + offset(Math.floor(index / side)),
      ];
      picture.box(x, y, cell - 2, cell - 2, ramp(0.18 + 0.8 * share));
    }),
  );
}

/** @type {Record<string, (picture: Picture) => void>} */
const drawings = {
  'vector-add'(picture) {
    const { a, sum } = run('vector-add', { a: F32, sum: F32 }, { n: 21 });
    for (let i = 1; i < 21; i++) {
      const [part = 0, whole = 0] = [a[i], sum[i]];
      picture.box(22 + i * 20, 208 - part * 3, 14, part * 3, blue);
      picture.box(22 + i * 20, 206 - whole * 3, 14, (whole - part) * 3, teal);
    }
  },
  reduction(picture) {
    /** @type {(level: number, index: number) => import('./picture.mjs').Point} */
    const at = (level, index) => [32 + ((index + 0.5) * 416 * 2 ** level) / 16, 36 + level * 42];
    for (let level = 0; level <= 4; level++) {
      for (let index = 0; index < 16 >> level; index++) {
        if (level < 4) picture.line(at(level, index), at(level + 1, index >> 1), 1, faint);
        picture.dot(at(level, index), 6 + level * 2, ramp(0.35 + level * 0.15));
      }
    }
  },
  'matmul-naive': (picture) =>
    matrices(picture, Object.values(run('matmul-naive', { a: F32, b: F32, c: F32 }, { n: 7 })), 7),
  'matmul-tiled': (picture) =>
    matrices(picture, Object.values(run('matmul-tiled', { a: F32, b: F32, c: F32 }, { n: 9 })), 9, 3),
  transpose: (picture) => matrices(picture, Object.values(run('transpose', { in: F32, by_tiles: F32 }, { n: 8 })), 8),
  mandelbrot(picture) {
    const view = { width: 2 * width, height: 2 * height, zoom: 0.85 };
    const values = run('mandelbrot', { picture: F32 }, view).picture;
    picture.paint(2, (x, y) => ramp(Math.max(0, (values[y * view.width + x] ?? 0) - 2) / 3.6));
  },
  blur(picture) {
    const { photo, blurred } = run('blur', { photo: U8, blurred: U8 }, { radius: 7 });
    picture.paint(1, (x, y) => {
      const at = 4 * ((y >> 1) * 240 + (x >> 1));
      return (x < width / 2 ? photo : blurred).slice(at, at + 3);
    });
  },
  heat(picture) {
    const moments = [1, 20, 120].map((turns) => run('heat', { now: F32 }, { turns }).now);
    picture.paint(1, (x, y) => ramp(0.5 + (moments[Math.floor((3 * x) / width)]?.[y * 256 + (x % 256)] ?? 0) / 3.4));
  },
  'n-body'(picture) {
    const { moved } = run('n-body', { moved: F32 }, { n: 2048 });
    for (let at = moved.length - 12; at >= 0; at -= 12) {
      const [x = 0, y = 0] = moved.slice(at, at + 2);
      picture.dot([width / 2 + 205 * x + 30 * y, height / 2 + 98 * y - 14 * x], 1.2, ramp(1 - 0.65 * Math.hypot(x, y)));
    }
  },
  histogram(picture) {
    const heights = shares(run('histogram', { bins: U32 }).bins).filter((_, bin) => bin % 8 === 3);
    heights.forEach((share, bar) =>
      picture.box(33 + bar * 13, 208 - 180 * share, 10, 180 * share, ramp(0.3 + 0.65 * share)),
    );
  },
  doubles(picture) {
    const { in_float, in_double } = run('doubles', { in_float: F32, in_double: F64 });
    picture.curve(in_float, 212, 182, pink);
    picture.curve(in_double, 212, 182, teal);
  },
  linking(picture) {
    const { low, high, chord } = run('linking', { low: F32, high: F32, chord: F32 }, { n: 1024 });
    picture.curve(low, 38, 14, blue);
    picture.curve(high, 82, 14, teal);
    picture.curve(chord, 166, 48, amber);
  },
  registers(picture) {
    // 48 live values: 32 in registers, and the rest in memory.
    for (let index = 0; index < 48; index++) {
      const isSpilt = index >= 32;
      const [column, row] = [Math.floor(index / 4), index % 4];
      picture.box(
        36 + column * 31 + (isSpilt ? 40 : 0),
        58 + row * 32 + (isSpilt ? (column - 8) * 9 : 0),
        26,
        26,
        isSpilt ? pink : ramp(0.3 + column * 0.05),
      );
    }
    picture.line([301, 36], [301, 204], 1.2, amber);
  },
  scan(picture) {
    // Sums that grow block by block, with one that is wrong.
    for (let cell = 0; cell < 16; cell++) {
      const tall = 16 + cell * 10;
      const colour = cell === 9 ? pink : ramp(0.25 + 0.17 * Math.floor(cell / 4));
      picture.box(42 + cell * 23 + Math.floor(cell / 4) * 10, 204 - tall, 18, tall, colour);
    }
    picture.dot([278, 76], 8, amber);
  },
  race(picture) {
    // Two work-items reach the same cell.
    for (let cell = 0; cell < 9; cell++) {
      const x = 64 + cell * 44;
      picture.line([x, 64], [x, 152], 1.2, cell === 4 ? pink : faint);
      if (cell === 3) picture.line([x, 64], [x + 36, 152], 1.2, amber);
      picture.dot([x, 60], 10, [amber, pink][cell - 3] ?? blue);
      picture.box(x - 18, 156, 36, 36, cell === 4 ? pink : ramp(0.24));
    }
  },
};

for (const [id, draw] of Object.entries(drawings)) {
  const picture = new Picture();
  draw(picture);
  picture.save(join(root, 'assets/examples', id, 'picture.png'));
}
rmSync(scratch, { recursive: true });
