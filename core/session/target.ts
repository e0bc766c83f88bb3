import type { LaunchForm } from '../plan/form';
import type { Report } from '../run/report';

/** What the toolbar launches. With neither, the pad's own steps. */
export interface Target {
  kernel?: string;
  launch?: string;
}

export const kernelsLaunchedBy = (form?: LaunchForm) => [
  ...new Set(form?.steps.flatMap((step) => (step.kind === 'launch' ? [step.kernel] : []))),
];

/** A target to use in place of one that has gone from the text, or that leaves several kernels to choose from. */
export function betterTarget({ build, form }: Report, target: Target, lastForm?: LaunchForm): Target | undefined {
  const kernels = build?.succeeded ? build.kernels.map(({ name }) => name) : [];
  if (kernels.length === 0 || !form) return undefined;
  if (target.kernel !== undefined) return kernels.includes(target.kernel) ? undefined : {};
  if (target.launch !== undefined) return form.launches.includes(target.launch) ? undefined : {};
  if (kernels.length === 1 || form.steps.length > 0) return undefined;
  const launch = form.launches.find((name) => !kernels.includes(name));
  const kernel = [...kernelsLaunchedBy(lastForm), ...form.launches].find((name) => kernels.includes(name));
  return launch && !kernel ? { launch } : { kernel: kernel ?? kernels[0] };
}

/** Empty for the pad's own steps. */
export const targetKey = ({ launch, kernel }: Target) =>
  launch ? `launch:${launch}` : kernel ? `kernel:${kernel}` : '';

interface Launchable {
  kernels: string[];
  /** The pad's named launches. */
  launches: string[];
  /** The kernels that the present target launches. */
  launched: string[];
  hasOwnSteps: boolean;
}

/** What can be launched: the pad's own steps, its named launches, and each kernel alone. It always holds `chosen`. */
export function targetChoices(chosen: Target, { kernels, launches, launched, hasOwnSteps }: Launchable) {
  const isDefault = targetKey(chosen) === '';
  const named = launches.filter((name) => !kernels.includes(name));
  const defaultLabel = isDefault
    ? launched.join(', ') || (kernels.length > 1 ? 'Choose a kernel' : (kernels[0] ?? 'No kernel'))
    : 'Default launch';
  const alone = isDefault
    ? kernels.filter((name) => name !== defaultLabel && kernels.length + named.length > 1)
    : kernels;
  const choices: { target: Target; label: string }[] = [
    ...(hasOwnSteps || isDefault ? [{ target: {}, label: defaultLabel }] : []),
    ...named.map((launch) => ({ target: { launch }, label: `${launch} (launch)` })),
    ...alone.map((kernel) => ({ target: { kernel }, label: kernel })),
  ];
  const isListed = choices.some(({ target }) => targetKey(target) === targetKey(chosen));
  return isListed ? choices : [...choices, { target: chosen, label: chosen.launch ?? chosen.kernel ?? '' }];
}
