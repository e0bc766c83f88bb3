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
