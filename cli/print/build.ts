import type { BuildReport, Diagnostic } from '../../core/build/report';
import { formatBytes, formatDuration } from '../../core/format';
import { offlineCaveat, offlineName } from '../../core/nvidia/assembler';
import type { Report } from '../../core/run/report';
import type { KernelInfo } from '../../core/types/signature';
import { colour, place, plain, table } from './text';

const severityColours = { error: colour.red, warning: colour.yellow, note: colour.cyan };

const diagnosticText = (diagnostic: Diagnostic) =>
  [
    `${colour.bold(place(diagnostic))}${severityColours[diagnostic.severity](`${diagnostic.severity}:`)} ${plain(diagnostic.message)}`,
    ...(diagnostic.fixes ?? []).map(({ title }) => `  ${colour.green('fix:')} ${plain(title)}`),
  ].join('\n');

/** The device, the time, and what the compiler had to say. */
export function buildText({ device, build }: Pick<Report, 'device' | 'build'>): string {
  if (!build) return '';
  const offline = build.nvidia?.compiler === 'offline' ? build.nvidia : undefined;
  const target = offline ? ` for ${colour.bold(offlineName(offline.arch))}` : '';
  const where = device ? ` on ${colour.bold(plain(device.name))} (${plain(device.platform)})` : target;
  const heading = build.succeeded ? `Built${where} in ${formatDuration(build.durationNs)}` : `Did not build${where}`;
  // With no position to go by, the log may hold more than the diagnostics do.
  const log =
    !build.succeeded && !build.diagnostics.some(({ file }) => file) ? colour.dim(plain(build.log.trim())) : '';
  return [heading, offline && colour.dim(offlineCaveat), ...build.diagnostics.map(diagnosticText), log]
    .filter(Boolean)
    .join('\n');
}

const signatureText = ({ name, args }: KernelInfo) =>
  `${colour.bold(plain(name))}(${args.map((arg) => plain(`${arg.type} ${arg.name}`)).join(', ')})`;

export const signaturesText = ({ kernels }: BuildReport) =>
  kernels.length > 0 ? kernels.map(signatureText).join('\n') : 'No kernels found.';

export function resourcesText(kernels: readonly KernelInfo[]): string {
  const rows = kernels.flatMap(({ name, resources }) => {
    if (!resources) return [];
    const { registers, spillStoreBytes, spillLoadBytes, stackBytes, localBytes, constantBytes, barriers } = resources;
    const spills =
      spillStoreBytes + spillLoadBytes > 0
        ? colour.yellow(`${formatBytes(spillStoreBytes)} / ${formatBytes(spillLoadBytes)}`)
        : 'none';
    return [
      [
        plain(name),
        String(registers),
        spills,
        ...[stackBytes, localBytes, constantBytes].map(formatBytes),
        String(barriers),
      ],
    ];
  });
  return table(['Kernel', '>Registers', '>Spill stores / loads', '>Stack', '>Local', '>Constant', '>Barriers'], rows);
}
