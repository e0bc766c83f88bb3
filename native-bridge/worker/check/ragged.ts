import { isFloat } from '../../../core/data/scalar';
import type { DeviceTraits } from '../../../core/device/device';
import { formatCount } from '../../../core/format';
import type { LaunchForm } from '../../../core/plan/form';
import type { Guesser, LaunchGuess } from '../../../core/plan/guess';
import type { Plan } from '../../../core/plan/plan';
import { kernelsOf } from '../../../core/run/kernel-code';
import { lanesOf } from '../../../core/types/cl-type';
import { type BuildResult, guesserFor, planLaunch, type Prepared } from '../prepare';

/** The user's integers may be indices, which smaller buffers would put out of bounds. */
function hasGivenIntegers({ buffers }: Plan, form: LaunchForm): boolean {
  const given = new Set(form.buffers.filter(({ init }) => init.written !== undefined).map(({ name }) => name));
  return buffers.some(({ name, type }) => given.has(name) && lanesOf(type).some(({ scalar }) => !isFloat(scalar)));
}

const buffersOf = ({ args }: LaunchGuess) =>
  Object.fromEntries(Object.entries(args).filter(([, { kind }]) => kind === 'buffer'));

/**
 * The same launch with its guessed sizes a little smaller, so that the last group is partly filled. Undefined unless
 * every kernel in it guards against such a size. The plan expects no values, and has none of the first plan's remarks.
 */
export async function raggedLaunch(
  { project, built, planned }: Prepared<BuildResult>,
  traits: DeviceTraits,
): Promise<{ plan: Plan; description: string } | undefined> {
  if (!planned.plan) return undefined;
  const usual = guesserFor(built.model);
  const keepsBuffers = hasGivenIntegers(planned.plan, planned.form);
  const sizes = new Set<string>();
  const raggedKernels = new Set<string>();
  let isRefused = false;
  const guess: Guesser['guess'] = (kernel, known, device) => {
    const ragged = usual.guessRagged(kernel, known, device);
    isRefused ||= !ragged;
    if (!ragged) return usual.guess(kernel, known, device);
    raggedKernels.add(kernel.name);
    for (const [name, size] of Object.entries(ragged.sizes)) sizes.add(`${name} = ${formatCount(size)}`);
    if (!keepsBuffers) return ragged;
    return { ...ragged, args: { ...ragged.args, ...buffersOf(usual.guess(kernel, known, device)) } };
  };
  const { plan } = await planLaunch(project, built, traits, { ...usual, guess });
  if (!plan || isRefused || sizes.size === 0 || raggedKernels.size < kernelsOf(plan).size) return undefined;
  const buffers = plan.buffers.map((buffer) => ({ ...buffer, expect: undefined, guesses: undefined }));
  return {
    plan: { ...plan, buffers, findings: [], missedBarriers: [], notes: [] },
    description: [...sizes].join(', '),
  };
}
