import { Refusal } from '../outcome';
import { type ClType, numericType, type ScalarName } from '../types/cl-type';

/** Each order's code and its number of channels. */
const orders: Record<string, [code: number, channels: number]> = {
  R: [0x10b0, 1],
  A: [0x10b1, 1],
  RG: [0x10b2, 2],
  RA: [0x10b3, 2],
  RGB: [0x10b4, 3],
  RGBA: [0x10b5, 4],
  BGRA: [0x10b6, 4],
  ARGB: [0x10b7, 4],
  INTENSITY: [0x10b8, 1],
  LUMINANCE: [0x10b9, 1],
  DEPTH: [0x10bd, 1],
  sRGBA: [0x10c1, 4],
  sBGRA: [0x10c2, 4],
  ABGR: [0x10c3, 4],
};

/** A packed type holds all three channels in one scalar. */
const channelTypes: Record<string, [code: number, scalar: ScalarName, packed?: true]> = {
  SNORM_INT8: [0x10d0, 'char'],
  SNORM_INT16: [0x10d1, 'short'],
  UNORM_INT8: [0x10d2, 'uchar'],
  UNORM_INT16: [0x10d3, 'ushort'],
  UNORM_SHORT_565: [0x10d4, 'ushort', true],
  UNORM_SHORT_555: [0x10d5, 'ushort', true],
  UNORM_INT_101010: [0x10d6, 'uint', true],
  SIGNED_INT8: [0x10d7, 'char'],
  SIGNED_INT16: [0x10d8, 'short'],
  SIGNED_INT32: [0x10d9, 'int'],
  UNSIGNED_INT8: [0x10da, 'uchar'],
  UNSIGNED_INT16: [0x10db, 'ushort'],
  UNSIGNED_INT32: [0x10dc, 'uint'],
  HALF_FLOAT: [0x10dd, 'half'],
  FLOAT: [0x10de, 'float'],
};

export const imageOrders = Object.keys(orders);
export const imageChannelTypes = Object.keys(channelTypes);

const plainName = (name: string) => name.toUpperCase().replace(/^CL_/, '');

function entry<T>(table: Record<string, T>, name: string, what: string): T {
  const found = Object.entries(table).find(([key]) => key.toUpperCase() === plainName(name));
  if (!found) throw new Refusal(`${name} is not an image ${what}. Use one of ${Object.keys(table).join(', ')}.`);
  return found[1];
}

/** `pixel` is the type that is stored, such as `uchar4` for RGBA and UNORM_INT8. */
export function imageFormat(image: { order: string; channelType: string }): {
  orderCode: number;
  channelTypeCode: number;
  pixel: ClType;
} {
  const [orderCode, channels] = entry(orders, image.order, 'channel order');
  const [channelTypeCode, scalar, packed = false] = entry(channelTypes, image.channelType, 'channel type');
  if (packed !== (channels === 3)) {
    throw new Refusal(
      `OpenCL has no ${image.order} image of ${image.channelType}: RGB goes with the packed types (UNORM_SHORT_565, UNORM_SHORT_555, UNORM_INT_101010), and they with it. Use RGBA with an unpacked type.`,
    );
  }
  return { orderCode, channelTypeCode, pixel: numericType(scalar, packed ? 1 : channels) };
}

/** The lanes that hold red, green, blue and alpha in a four-channel pixel. */
export function rgbaLanes(order = 'RGBA'): number[] {
  const channels = plainName(order).replace(/^S/, '');
  return Array.from('RGBA', (channel) => channels.indexOf(channel));
}

/** The stored value that the kernel reads as 1. Undefined unless each lane is one normalised channel. */
export function normalisedMaximum(channelType = ''): number | undefined {
  const [, sign, bits] = /^([SU])NORM_INT(8|16)$/.exec(plainName(channelType)) ?? [];
  return sign ? 2 ** (Number(bits) - (sign === 'S' ? 1 : 0)) - 1 : undefined;
}

/** For a packed type: where red, green and blue lie in the pixel, and the value of each that reads as 1. */
export function packedChannels(channelType = ''): { shift: number; maximum: number }[] | undefined {
  const widths = /_(?:(5)([56])(5)|(10)(10)(10))$/.exec(channelType)?.slice(1).filter(Boolean).map(Number);
  return widths?.map((width, channel) => ({
    shift: widths.slice(channel + 1).reduce((sum, below) => sum + below, 0),
    maximum: 2 ** width - 1,
  }));
}

/** Whether the second of two channels is green, and not alpha. */
export const isRedGreen = (order = ''): boolean => plainName(order) === 'RG';
