import type { Activity, InstructionCounters, LineCounters } from './result';

export function totalOf(parts: readonly Activity[]): Activity {
  const sum = (key: Exclude<keyof Activity, 'stalls'>) => parts.reduce((total, part) => total + part[key], 0);
  const byReason = new Map<string, number>();
  for (const { reason, samples } of parts.flatMap(({ stalls }) => stalls))
    byReason.set(reason, (byReason.get(reason) ?? 0) + samples);
  return {
    samples: sum('samples'),
    stalls: [...byReason].map(([reason, samples]) => ({ reason, samples })).sort((a, b) => b.samples - a.samples),
    executions: sum('executions'),
    lanes: sum('lanes'),
    sectors: sum('sectors'),
    idealSectors: sum('idealSectors'),
    passes: sum('passes'),
    idealPasses: sum('idealPasses'),
  };
}

/** The lines that ran, in the source's order. */
export function byLine(instructions: readonly InstructionCounters[]): LineCounters[] {
  const lines = new Map<string, { file: string; line: number; parts: Activity[] }>();
  for (const instruction of instructions) {
    if (instruction.executions + instruction.samples === 0) continue;
    for (const { file, line } of instruction.origins) {
      const key = `${line} ${file}`;
      if (!lines.has(key)) lines.set(key, { file, line, parts: [] });
      lines.get(key)?.parts.push(instruction);
    }
  }
  return [...lines.values()]
    .map(({ parts, ...place }) => ({ ...place, ...totalOf(parts) }))
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
