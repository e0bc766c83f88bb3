// The uses of images and samplers that the OpenCL specification leaves undefined.
import type { PlannedBuffer } from '../plan/plan';
import type { SamplerSettings } from '../types/sampler';
import { type KernelCode, lineText } from './calls';
import { sampledPaths } from './follow-item';
import { addressingFlag, type ImageCall, imageCallThrough, settingsOfFlags } from './image-calls';
import type { KnownLaunch } from './item-values';
import type { Suspect } from './suspect';

/** A launch, and which of its images have a format that is only a guess. */
type ImageLaunch = KnownLaunch & { isFormatGuessed(buffer: string): boolean };

/** Undefined behaviour, if all of `calls` are made. The first has the line. */
interface Misuse {
  calls: [ImageCall, ...ImageCall[]];
  message: string;
  buffer?: string;
  /** Never more than a warning, or nothing at all unless it is certain. */
  standing?: 'doubtful' | 'onlyIfMade';
}

function samplerOf({ sampler }: ImageCall, launch?: KnownLaunch): { name?: string; settings?: SamplerSettings } {
  if (!sampler) return {};
  if ('flags' in sampler) return { name: sampler.name, settings: settingsOfFlags(sampler.flags) };
  const arg = launch?.step.args[sampler.arg];
  return arg?.kind === 'sampler' ? { name: arg.name, settings: arg } : {};
}

function imageOf({ image }: ImageCall, launch?: KnownLaunch): PlannedBuffer | undefined {
  const value = image === undefined ? undefined : launch?.values[image];
  return value && 'image' in value ? value.image : undefined;
}

function samplerProblem(use: ImageCall, launch?: KnownLaunch): string | undefined {
  const { call, channel, sampler, hasIntegerCoordinates } = use;
  const { name, settings } = samplerOf(use, launch);
  const named = name ? `the sampler ${name}` : 'its sampler';
  if (!settings) {
    if (!sampler || !('flags' in sampler)) return undefined;
    return `${call.callee} is undefined here, because ${named} has two flags for one setting (${sampler.flags.join(' | ')}). Keep one of each.`;
  }
  const { normalized, addressing, filter } = settings;
  const repeats = addressing.endsWith('repeat');
  if (filter === 'linear' && channel.endsWith('i'))
    return `${call.callee} is undefined with CLK_FILTER_LINEAR, which ${named} has: integers cannot be interpolated. Use CLK_FILTER_NEAREST.`;
  const needFloats = [
    normalized && 'CLK_NORMALIZED_COORDS_TRUE',
    repeats && addressingFlag(addressing),
    filter === 'linear' && 'CLK_FILTER_LINEAR',
  ].filter(Boolean);
  if (hasIntegerCoordinates && needFloats.length > 0)
    return `${call.callee} with integer coordinates is undefined with ${needFloats.join(' and ')}, which ${named} has. Use a sampler with CLK_NORMALIZED_COORDS_FALSE, CLK_FILTER_NEAREST and clamping, or give float coordinates.`;
  if (repeats && !normalized)
    return `${call.callee} is undefined with ${addressingFlag(addressing)} and CLK_NORMALIZED_COORDS_FALSE, which ${named} has. Use normalised coordinates, or wrap them yourself and clamp.`;
  return undefined;
}

/** The suffixes of the functions that suit a channel type, the usual one first. */
function channelsFor(channelType: string): string[] {
  const name = channelType.toUpperCase().replace(/^CL_/, '');
  if (name.startsWith('UNSIGNED_')) return ['ui'];
  if (name.startsWith('SIGNED_')) return ['i'];
  return name === 'FLOAT' ? ['f'] : ['f', 'h'];
}

function formatMisuses(uses: ImageCall[], launch: ImageLaunch): Misuse[] {
  return uses.flatMap((use): Misuse | [] => {
    const { name, image } = imageOf(use, launch) ?? {};
    const suited = image && channelsFor(image.channelType);
    if (!name || !suited || suited.includes(use.channel)) return [];
    const isGuess = launch.isFormatGuessed(name);
    const message = `${use.call.callee} is undefined on ${name}, whose channel type is ${image.channelType}${isGuess ? ' by a guess' : ''}. Use ${use.operation}_image${suited[0]}, or give ${name} another format.`;
    // A kernel for several formats picks the function by a flag.
    const hasChoice = uses.some(
      (other) => other.image === use.image && other.operation === use.operation && suited.includes(other.channel),
    );
    if (hasChoice && isGuess) return [];
    return {
      calls: [use],
      message,
      buffer: name,
      standing: isGuess ? 'doubtful' : hasChoice ? 'onlyIfMade' : undefined,
    };
  });
}

function aliasMisuses(uses: ImageCall[], launch: KnownLaunch): Misuse[] {
  const argOf = ({ image = -1 }: ImageCall) => launch.step.args[image];
  const writes = uses.filter(({ operation }) => operation === 'write');
  return writes.flatMap((write): Misuse | [] => {
    const image = imageOf(write, launch);
    const read = uses.find(
      (use) => use.operation === 'read' && use.image !== write.image && imageOf(use, launch) === image,
    );
    const [from, to] = [read && argOf(read), argOf(write)];
    if (!image || !read || from?.kind !== 'buffer' || to?.kind !== 'buffer' || (from.writes && to.reads)) return [];
    if (writes.find((other) => other.image === write.image) !== write) return [];
    const message = `The image ${image.name} is both ${from.name}, which the kernel reads at ${lineText(read.call.position, write.call.position)}, and ${to.name}, which it writes here. OpenCL forbids that, and no barrier can mend it. Write to a second image.`;
    return { calls: [write, read], message, buffer: image.name };
  });
}

/** OpenCL 1.x forbids this, and later versions no longer say so. */
function mixedCoordinateMisuses(uses: ImageCall[], launch?: KnownLaunch): Misuse[] {
  const firstWith = (normalized: boolean, image?: number) =>
    uses.find((use) => use.image === image && samplerOf(use, launch).settings?.normalized === normalized);
  return [...new Set(uses.flatMap(({ image }) => image ?? []))].flatMap((image): Misuse | [] => {
    const [normalized, plain] = [firstWith(true, image), firstWith(false, image)];
    if (!normalized || !plain) return [];
    const message = `This image is read with normalised coordinates here, and without at ${lineText(plain.call.position, normalized.call.position)}. OpenCL 1.x wants the same choice for every read of an image in a kernel.`;
    return { calls: [normalized], message, standing: 'doubtful' };
  });
}

const isSameUse = (a: ImageCall, b?: ImageCall) =>
  a.call === b?.call && a.image === b.image && JSON.stringify(a.sampler) === JSON.stringify(b.sampler);

export function imageSuspects(code: KernelCode, uses: ImageCall[], launch?: ImageLaunch): Suspect[] {
  const misuses = [
    ...uses.flatMap((use): Misuse | [] => {
      const message = samplerProblem(use, launch);
      return message ? { calls: [use], message } : [];
    }),
    ...(launch ? [...formatMisuses(uses, launch), ...aliasMisuses(uses, launch)] : []),
    ...mixedCoordinateMisuses(uses, launch),
  ];
  if (misuses.length === 0) return [];
  const watched = new Set(misuses.flatMap(({ calls }) => calls.map(({ call }) => call)));
  const visits = launch ? sampledPaths(code, launch, (call) => watched.has(call)).flatMap((path) => path.visits) : [];
  const isMade = (use: ImageCall) =>
    visits.some(({ call, through }) => call === use.call && isSameUse(use, imageCallThrough(code, through, call)));
  return misuses.flatMap(({ calls, standing, message, buffer }) => {
    const isCertain = standing !== 'doubtful' && calls.every(isMade);
    return isCertain || standing !== 'onlyIfMade'
      ? { position: calls[0].call.position, message, buffer, isCertain }
      : [];
  });
}
