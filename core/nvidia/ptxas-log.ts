import type { KernelResources } from '../types/signature';

const figure = (line: string, pattern: RegExp) => Number(pattern.exec(line)?.[1] ?? 0);

const constantBytesIn = (line: string) =>
  [...line.matchAll(/\b(\d+) bytes cmem\[/g)].reduce((sum, match) => sum + Number(match[1]), 0);

/** ptxas's own lines. A build's log also quotes the user's source, which may say anything. */
export const ptxasLines = (log: string) =>
  log.split(/\r?\n/).filter((line) => /^ptxas\b|^\s+\d+ bytes stack frame/.test(line));

/**
 * Each kernel's resources, from the driver's log or from standalone ptxas. `constantBytes` counts every bank that
 * the kernel can read: its own, and the program's `constant` variables.
 */
export function parsePtxasLog(log: string): Map<string, KernelResources> {
  const kernels = new Map<string, KernelResources>();
  const frames = new Map<string, string>();
  let programConstantBytes = 0;
  let entry: string | undefined;
  let described = '';
  for (const line of ptxasLines(log)) {
    entry = /Compiling entry function '([^']+)'/.exec(line)?.[1] ?? entry;
    described = /Function properties for (\S+)/.exec(line)?.[1] ?? described;
    if (line.includes(' bytes gmem')) programConstantBytes = constantBytesIn(line);
    if (line.includes(' bytes stack frame')) frames.set(described, line);
    if (entry === undefined || !/Used \d+ registers/.test(line)) continue;
    const frame = frames.get(entry) ?? '';
    kernels.set(entry, {
      registers: figure(line, /Used (\d+) registers/),
      localBytes: figure(line, /\b(\d+) bytes smem/),
      stackBytes: figure(frame, /\b(\d+) bytes stack frame/),
      spillStoreBytes: figure(frame, /\b(\d+) bytes spill stores/),
      spillLoadBytes: figure(frame, /\b(\d+) bytes spill loads/),
      constantBytes: constantBytesIn(line) + programConstantBytes,
      barriers: figure(line, /used (\d+) barriers/),
    });
    entry = undefined;
  }
  return kernels;
}

/** The log without ptxas's figures for some kernels and the functions that they call. Warnings and errors stay. */
export function withoutFiguresFor(log: string, kernels: readonly string[]): string {
  let isHidden = false;
  const isKept = (line: string) => {
    const entry = /Compiling entry function '([^']+)'/.exec(line)?.[1];
    if (entry !== undefined) isHidden = kernels.includes(entry);
    return !isHidden || !/^ptxas info\b|^\s+\d+ bytes stack frame/.test(line);
  };
  return log.split('\n').filter(isKept).join('\n');
}

/** Without the opening that nearly every line has, which would fill a narrow panel. */
export const ptxasMessages = (log: string) =>
  ptxasLines(log).map((line) => line.replace(/^(?:ptxas\s+(?:info\s*:|\.))?\s*/, ''));
