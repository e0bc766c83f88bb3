import type { ExpressionOf } from '../source/ast';
import { numericOf } from '../source/check/types';
import { scalars } from '../types/cl-type';
import { refVariableOf, samplerOf } from './pointers';
import { accessSite } from './probe';
import { type Rewriter, valueTypeOf } from './rewriter';
import { NotFollowed } from './table';

const colourTypes: Record<string, string> = { f: 'float', i: 'int', ui: 'uint', h: 'half' };

/** A read or a write of a pixel, which is left out where its coordinates are undefined. */
export function imageAccessText(out: Rewriter, call: ExpressionOf<'call'>): string | undefined {
  const [, verb, suffix = ''] = /^(read|write)_image(f|i|ui|h)$/.exec(call.callee) ?? [];
  if (!verb) return undefined;
  const [image, ...rest] = call.args;
  const sampler = verb === 'read' && rest.length === 2 ? rest.shift() : undefined;
  const [coordinates, colour] = rest;
  const imageType = image && out.typeOf(image);
  const [, rank, layered] = (imageType?.kind === 'named' && /^image(\d)d(_array)?_t$/.exec(imageType.name)) || [];
  const imageRef = image && refVariableOf(out, image);
  if (!rank || !imageRef || !coordinates || rest.length !== (verb === 'read' ? 1 : 2))
    throw new NotFollowed(`this form of ${call.callee}`, call.position);
  out.program.table.needs.images = true;

  const [at, value] = [out.name(), out.name()];
  const axes = Number(rank) + (layered ? 1 : 0);
  const numeric = numericOf(out.unit, out.typeOf(coordinates));
  const isFloat = sampler && numeric && scalars[numeric.scalar].family === 'float';
  const lanes = [0, 1, 2, 3].map((lane) =>
    lane >= axes ? '0' : `(${isFloat ? 'float' : 'int'})${at}${numeric?.width === 1 ? '' : `.s${lane}`}`,
  );
  const sampled = sampler && samplerOf(out, sampler);
  const samplerRef = sampled?.ref ?? 'clpad_sampler(CLK_ADDRESS_NONE)';
  const layerAxis = sampler && layered ? Number(rank) : 0;
  const pixel = isFloat
    ? `clpad_floor(clpad, ${imageRef}, ${samplerRef}, (float4)(${lanes.join(', ')}), ${layerAxis})`
    : `(long4)(${lanes.join(', ')})`;
  const site = accessSite(out, call, { operation: colour ? 'write' : 'read', space: 'global', builtIn: call.callee });
  const test = `clpad_pixel(clpad, ${site.number}, ${site.operation}, ${imageRef}, ${samplerRef}, ${pixel}, ${layerAxis}, ${colour ? `as_uint4(${suffix === 'h' ? `convert_float4(${value})` : value})` : '0'})`;
  const text = `${call.callee}(${[out.unevaluated(image), sampled?.value, at, colour && value].filter(Boolean).join(', ')})`;
  const setup = out.hold(at, coordinates);
  if (colour)
    return `({ ${setup} ${colourTypes[suffix]}4 ${value} = ${out.text(colour)}; if (${test}) ${text}; (void)0; })`;
  return `({ ${setup} ${valueTypeOf(text)} ${value} = 0; if (${test}) ${value} = ${text}; ${value}; })`;
}
