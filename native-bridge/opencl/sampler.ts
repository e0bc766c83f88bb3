import { addressingModes, filterModes, type SamplerSettings } from '../../core/types/sampler';
import { create } from './api';
import type { Context } from './context';
import { Owned } from './owned';

const CL_ADDRESS_NONE = 0x1130;
const CL_FILTER_NEAREST = 0x1140;

export class Sampler extends Owned<'sampler'> {
  constructor(context: Context, { normalized, addressing, filter }: SamplerSettings) {
    const modes = [
      CL_ADDRESS_NONE + addressingModes.indexOf(addressing),
      CL_FILTER_NEAREST + filterModes.indexOf(filter),
    ];
    super(create('clCreateSampler', context.handle, Number(normalized), ...modes), 'clReleaseSampler');
  }
}
