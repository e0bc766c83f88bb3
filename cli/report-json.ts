import type { LaunchForm } from '../core/plan/form';
import { formatPadPath } from '../core/pad/parse';
import type { Report } from '../core/run/report';

function launchJson({ launch, steps, buffers }: LaunchForm) {
  const launches = steps.filter((step) => step.kind === 'launch');
  const fields = [
    ...launches.flatMap(({ global, local, offset, args }) => [
      global,
      local,
      offset,
      ...args.map(({ field }) => field),
    ]),
    ...buffers.flatMap(({ type, shape, init, image }) => [type, shape, init, ...(image ? [image] : [])]),
  ];
  return {
    name: launch,
    steps: launches.map(({ kernel, global, local, offset, args }) => ({
      kernel,
      global: global.resolved,
      local: local.resolved,
      offset: offset.resolved,
      args: Object.fromEntries(args.map(({ arg, field }) => [arg.name, field.resolved])),
    })),
    guessed: fields.filter(({ guessed }) => guessed).map(({ path }) => formatPadPath(path)),
  };
}

const nothingRan = { events: [], buffers: {}, findings: [], notes: [], printf: '' };

/** For `run` and `check`, whose lists are there, and empty, however early they failed. */
export const runJson = (report: Report): object => ({
  ...reportJson(report),
  ...(!report.run && { ...nothingRan, ...report.portability, ...report.lastOutput }),
});

/** The fields that `build`, `run`, `check` and `bench` share. */
export function reportJson({ device, build, form, portability, run, lastOutput }: Report): object {
  return {
    device,
    build: build && { ...build, key: undefined, nvidia: build.nvidia && { ...build.nvidia, ptx: undefined } },
    launch: form && launchJson(form),
    ...portability,
    ...lastOutput,
    ...run,
    runId: undefined,
  };
}
