import type { Access, ImageKind } from '../../core/types/signature';
import { create } from './api';
import { accessFlags } from './buffer';
import type { Context } from './context';
import { sizeArray } from './native';
import { Owned } from './owned';

const objectTypes: Record<ImageKind, number> = {
  image2d_t: 0x10f1,
  image3d_t: 0x10f2,
  image2d_array_t: 0x10f3,
  image1d_t: 0x10f4,
  image1d_array_t: 0x10f5,
};

export interface ImageLayout {
  kind: ImageKind;
  orderCode: number;
  channelTypeCode: number;
  /** Slowest first, as in a pad. */
  shape: number[];
}

export class Image extends Owned<'memory'> {
  /** The whole image, as copies name it. */
  readonly region: BigUint64Array;

  constructor(context: Context, { kind, orderCode, channelTypeCode, shape }: ImageLayout, access: Access) {
    const [width = 1, height = 1, depth = 1] = shape.toReversed();
    const layers = kind === 'image1d_array_t' ? height : depth;
    const description = sizeArray([objectTypes[kind], width, height, depth, layers, 0, 0, 0, 0]);
    const format = Uint32Array.of(orderCode, channelTypeCode);
    super(
      create('clCreateImage', context.handle, accessFlags[access], format, description, null),
      'clReleaseMemObject',
    );
    this.region = sizeArray([width, height, depth]);
  }
}
