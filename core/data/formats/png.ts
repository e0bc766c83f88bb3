import { convertIndexedToRgb, decode, type DecodedPng, encode } from 'fast-png';
import { formatCount } from '../../format';
import { Refusal } from '../../outcome';
import { type ClType, elementCount, lanesOf, numericType, sizeOf } from '../../types/cl-type';
import { located } from '../context';
import { isRedGreen, normalisedMaximum, packedChannels, rgbaLanes } from '../image';
import { codecs, fitterOf, integerLimits, isFloat, laneValue, stridedArray, viewOf } from '../scalar';
import type { DataTarget } from '../source';
import { checkShape, itemOf, laneShape, repeated, sameLayout, shapeText } from './stored';

/** Grey, grey and alpha, RGB or RGBA, at 8 or 16 bits. */
export interface Picture {
  width: number;
  height: number;
  channels: number;
  samples: Uint8Array | Uint8ClampedArray | Uint16Array;
}

const fullScale = ({ samples }: Picture) => (samples instanceof Uint16Array ? 0xffff : 0xff);

function unpackGrey({ width, height, depth, data }: DecodedPng): Uint8Array {
  const [rowBytes, most] = [Math.ceil((width * depth) / 8), (1 << depth) - 1];
  return Uint8Array.from({ length: width * height }, (_, pixel) => {
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] ?? 0;
    return (((byte >> (8 - depth - (bit & 7))) & most) * 255) / most;
  });
}

function withColourKey(picture: Picture, key: number[]): Picture {
  const keyed = withChannels(picture, picture.channels + 1);
  for (let at = 0; at < keyed.samples.length; at += keyed.channels) {
    if (key.every((value, channel) => keyed.samples[at + channel] === value)) keyed.samples[at + picture.channels] = 0;
  }
  return keyed;
}

export function decodePicture(bytes: Uint8Array): Picture {
  const [depthAt, interlaceAt] = [24, 28];
  // fast-png gives wrong pixels for these.
  if (bytes[interlaceAt] === 1 && (bytes[depthAt] ?? 8) < 8) {
    throw new Refusal('it is an interlaced PNG of fewer than 8 bits. Save it without interlacing.');
  }
  try {
    const png = decode(bytes, { checkCrc: true });
    const { width, height, channels, depth, transparency } = png;
    if (png.palette && channels === 1) {
      const samples = convertIndexedToRgb(png);
      return { width, height, channels: samples.length / (width * height), samples };
    }
    const picture = { width, height, channels, samples: depth < 8 ? unpackGrey(png) : png.data };
    if (transparency?.length !== channels) return picture;
    return withColourKey(
      picture,
      Array.from(transparency, (value) => (depth < 8 ? (value * 255) / ((1 << depth) - 1) : value)),
    );
  } catch (error) {
    throw new Refusal(`it is not a readable PNG (${(error as Error).message}). Save it again as PNG.`);
  }
}

/** Adds colour or alpha, or drops them where they hold nothing. */
function withChannels(picture: Picture, channels: number): Picture {
  const { width, height, channels: had, samples: old } = picture;
  if (channels === had) return picture;
  const opaque = fullScale(picture);
  const samples = new (opaque > 0xff ? Uint16Array : Uint8Array)(width * height * channels);
  const colourStep = had > 2 ? 1 : 0;
  for (let from = 0, to = 0; from < old.length; from += had, to += channels) {
    const red = old[from]!;
    const green = old[from + colourStep]!;
    const blue = old[from + 2 * colourStep]!;
    const alpha = had % 2 === 0 ? old[from + had - 1]! : opaque;
    const lost =
      channels < 3 && (red !== green || red !== blue) ? 'colour' : channels % 2 && alpha !== opaque && 'transparency';
    if (lost) {
      throw new Refusal(
        `it has ${lost}, which ${channels} of its ${had} channels cannot hold. Use a type with ${had} lanes, or save the picture without ${lost}.`,
      );
    }
    samples[to] = red;
    if (channels > 2) {
      samples[to + 1] = green;
      samples[to + 2] = blue;
    }
    if (channels % 2 === 0) samples[to + channels - 1] = alpha;
  }
  return { width, height, channels, samples };
}

export function pictureShape({ width, height, channels }: Picture, type?: ClType): number[] {
  const lanes = type?.kind === 'numeric' && type.width > 1 && type.width <= 4 ? type.width : channels;
  return lanes > 1 ? [height, width, lanes] : [height, width];
}

function channelsWanted(picture: Picture, target: DataTarget): number {
  const pixels = picture.width * picture.height;
  const wanted = laneShape(target);
  const channels = elementCount(wanted) / pixels;
  const hasChannelAxis = wanted.length > 2 || lanesOf(target.type).length > 1;
  const isPerPixel = channels === 1 || (hasChannelAxis && channels === wanted.at(-1) && channels <= 4);
  return isPerPixel ? channels : picture.channels;
}

/** Where each sample of a picture lies in the buffer, as an index of lanes. */
function laneOfSample({ image }: DataTarget, channels: number): (sample: number) => number {
  if (!image || channels !== 4) return (sample) => sample;
  const lanes = rgbaLanes(image.order);
  return (sample) => sample - (sample % 4) + (lanes[sample % 4] ?? 0);
}

/** The samples in the order of an image's lanes. */
function inLaneOrder({ samples, channels }: Picture, target: DataTarget): Picture['samples'] {
  const laneOf = laneOfSample(target, channels);
  if ([0, 1, 2, 3].every((sample) => laneOf(sample) === sample)) return samples;
  const ordered = samples.slice();
  for (let sample = 0; sample < samples.length; sample++) ordered[laneOf(sample)] = samples[sample]!;
  return ordered;
}

/** The samples on another scale, on which white is `white`. */
function rescaled(picture: Picture, white: number): Picture['samples'] {
  const { samples } = picture;
  const factor = white / fullScale(picture);
  const scaled = new (white > 0xff ? Uint16Array : Uint8Array)(samples.length);
  for (let at = 0; at < samples.length; at++) scaled[at] = Math.round(samples[at]! * factor);
  return scaled;
}

type Packing = NonNullable<ReturnType<typeof packedChannels>>;

function packedBytes(original: Picture, target: DataTarget, packing: Packing): Uint8Array {
  const picture = withChannels(original, 3);
  checkShape([picture.height, picture.width], target);
  const pixels = new (target.type.sizeBytes === 2 ? Uint16Array : Uint32Array)(picture.width * picture.height);
  packing.forEach(({ shift, maximum }, channel) => {
    const factor = maximum / fullScale(picture);
    for (let at = 0; at < pixels.length; at++)
      pixels[at]! |= Math.round(picture.samples[3 * at + channel]! * factor) << shift;
  });
  return new Uint8Array(pixels.buffer);
}

/** The picture with the target's channels. */
function withChannelsOf(original: Picture, target: DataTarget): Picture {
  const picture = withChannels(original, channelsWanted(original, target));
  // Grey has as much green as red. A picture with alpha keeps it there, as a saved RG image does.
  if (isRedGreen(target.image?.order) && picture.channels === 2 && original.channels % 2 === 1)
    for (let at = 0; at < picture.samples.length; at += 2) picture.samples[at + 1] = picture.samples[at]!;
  return picture;
}

/** White is 1 in floating-point lanes and in a normalised image. Other integer lanes take the samples as they are. */
export function pictureBytes(original: Picture, target: DataTarget): Uint8Array {
  const packing = packedChannels(target.image?.channelType);
  if (packing) return packedBytes(original, target, packing);
  let picture = withChannelsOf(original, target);
  const white = normalisedMaximum(target.image?.channelType);
  if (white && white !== fullScale(picture)) picture = { ...picture, samples: rescaled(picture, white) };
  checkShape(pictureShape(picture), target);
  const { type } = target;
  const [samples, most, lanes] = [inLaneOrder(picture, target), fullScale(picture), lanesOf(type)];
  // A signed normalised lane holds no sample above its own maximum, so its bytes are the sample's.
  if (
    white ||
    sameLayout(repeated(itemOf(numericType(most > 0xff ? 'ushort' : 'uchar')), lanes.length), itemOf(type))
  ) {
    return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  }
  const bytes = new Uint8Array(sizeOf({ type, shape: target.shape }));
  const [view, count, laneCount] = [viewOf(bytes), elementCount(target.shape), lanes.length];
  lanes.forEach((lane, first) => {
    const { scalar, offsetBytes } = lane;
    const divisor = isFloat(scalar) ? most : 1;
    const alwaysFits = isFloat(scalar) || integerLimits(scalar)[1] >= most;
    const { array, step = 1 } = (alwaysFits && stridedArray(bytes, lane, type.sizeBytes, count)) || {};
    if (array) {
      for (let at = 0; at < count; at++) array[at * step] = samples[first + at * laneCount]! / divisor;
      return;
    }
    const [{ write }, fit] = [codecs[scalar], fitterOf(scalar)];
    for (let sample = first, at = offsetBytes; sample < samples.length; sample += laneCount, at += type.sizeBytes) {
      try {
        write(view, at, fit(samples[sample]! / divisor));
      } catch (error) {
        throw located(`pixel ${formatCount(Math.floor(sample / picture.channels))}`, error);
      }
    }
  });
  return bytes;
}

const maxSamples = 1 << 28;

/** The picture that a buffer would make. */
export function pictureSize(target: DataTarget): { width: number; height: number; channels: number } {
  const shape = laneShape(target);
  while (shape.length > 3 && shape[0] === 1) shape.shift();
  const [height = 1, width = 1, channels = 1] = shape;
  if (target.type.kind !== 'numeric' || target.shape.length < 2 || shape.length > 3 || channels > 4) {
    throw new Refusal(
      `A PNG needs a shape of [height, width] and 1 to 4 values per pixel, but the buffer is ${shapeText(target.shape)} of ${target.type.name}. Give it such a shape, or save it as .npy.`,
    );
  }
  if (elementCount(shape) > maxSamples) throw new Refusal('The buffer is too large for a PNG. Save it as .npy.');
  return { width, height, channels };
}

function encodePacked(bytes: Uint8Array, target: DataTarget, packing: Packing): Uint8Array {
  const size = { ...pictureSize(target), channels: 3 };
  const [view, { sizeBytes }] = [viewOf(bytes), target.type];
  const data = new Uint16Array(size.width * size.height * 3).map((_, sample) => {
    const pixel = codecs[sizeBytes === 2 ? 'ushort' : 'uint'].read(view, Math.floor(sample / 3) * sizeBytes);
    const { shift, maximum } = packing[sample % 3]!;
    return Math.round((((Number(pixel) >>> shift) & maximum) * 0xffff) / maximum);
  });
  return encode({ ...size, depth: 16, data });
}

/** Eight bits where they lose nothing, and otherwise sixteen. */
export function encodePicture(bytes: Uint8Array, target: DataTarget): Uint8Array {
  const packing = packedChannels(target.image?.channelType);
  if (packing) return encodePacked(bytes, target, packing);
  const size = pictureSize(target);
  const lanes = lanesOf(target.type);
  const scalar = lanes[0]?.scalar ?? 'uchar';
  const [view, { read }, laneOf] = [viewOf(bytes), codecs[scalar], laneOfSample(target, size.channels)];
  const white = isFloat(scalar) ? 1 : normalisedMaximum(target.image?.channelType);
  const scale = white ? 0xffff / white : 1;
  const samples = new Uint16Array(size.width * size.height * size.channels).map((_, sample) => {
    const index = laneOf(sample);
    const element = Math.floor(index / lanes.length);
    const value = read(view, element * target.type.sizeBytes + lanes[index % lanes.length]!.offsetBytes);
    const level = Math.round(Number(value) * scale);
    if (level >= 0 && level <= 0xffff) return level;
    throw new Refusal(
      `Element ${formatCount(element)} is ${laneValue(value, scalar)}, but a PNG holds ${isFloat(scalar) ? 'floats from 0 to 1' : `integers from 0 to ${formatCount(white ?? 0xffff)}`}. Scale the values, or save them as .npy.`,
    );
  });
  const eightBitStep = white ? 257 : 1;
  const isNarrow =
    scalar !== 'ushort' && samples.every((level) => level % eightBitStep === 0 && level <= 255 * eightBitStep);
  if (!isNarrow) return encode({ ...size, depth: 16, data: samples });
  return encode({ ...size, depth: 8, data: new Uint8Array(samples.map((level) => level / eightBitStep)) });
}
