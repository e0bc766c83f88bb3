// Which guesses a buffer's final contents depend on. When the contents are wrong, any of them may be the cause.
import type { Json, PadPath } from '../outcome';
import { formatPadPath } from '../pad/parse';
import type { Guess } from '../run/report';
import { type Command, type Plan, type PlannedBuffer, touchesOf } from './plan';
import type { ResolvedValues } from './resolved';

type Flow = Pick<Plan, 'buffers' | 'commands' | 'finalHolders'>;

/** The commands whose work may reach these buffers, and the buffers that they read. */
function upstreamOf(ends: string[], commands: readonly Command[]): { steps: Command[]; buffers: Set<string> } {
  const needed = new Set(ends);
  const steps = new Map<string, Command>();
  for (const command of commands.toReversed()) {
    const touches = touchesOf(command);
    if (!touches.some(({ buffer, writes }) => writes && needed.has(buffer))) continue;
    steps.set(command.path.join(), command);
    for (const { buffer, reads } of touches) if (reads) needed.add(buffer);
  }
  return { steps: [...steps.values()].reverse(), buffers: needed };
}

export function guessesBehind({ name, expect }: PlannedBuffer, flow: Flow, resolved: ResolvedValues): Guess[] {
  const compared = expect?.source.kind === 'buffer' ? [name, expect.source.name] : [name];
  const ends = compared.map((each) => flow.finalHolders[each] ?? each);
  const { steps, buffers } = upstreamOf(ends, flow.commands);
  const launches = steps.filter((step) => step.kind === 'launch');
  const settings: [name: string, path: PadPath][] = [];
  for (const { kernel, path, args } of launches) {
    const owner = launches.length > 1 ? ` of ${kernel}` : '';
    for (const arg of args) settings.push([arg.name + owner, [...path, 'args', arg.name]]);
    for (const key of ['global', 'local', 'offset']) settings.push([key + owner, [...path, key]]);
  }
  for (const buffer of flow.buffers.filter((each) => buffers.has(each.name))) {
    const keys = ['type', 'shape', 'image', ...(buffer.hasInit ? ['init'] : [])];
    for (const key of keys) settings.push([`${key} of ${buffer.name}`, [...buffer.path, key]]);
  }
  return settings.flatMap(([label, path]) => {
    const { guessed, resolved: value } = resolved.field(path, undefined);
    return guessed && value !== undefined ? { name: label, path: formatPadPath(path), value } : [];
  });
}

const maxListed = 12;

export function guessText({ name, value }: Guess): string {
  return `${name} = ${valueText(value)}`;
}

function valueText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value).replaceAll('"', '').replace(/[,:]/g, '$& ');
}

/** A sentence to follow a mismatch. Empty when nothing was guessed. */
export function guessesText(guesses: readonly Guess[] = []): string {
  if (guesses.length === 0) return '';
  const listed = guesses.slice(0, maxListed).map(guessText);
  if (guesses.length > maxListed) listed.push(`and ${guesses.length - maxListed} more`);
  return ` It depends on ${guesses.length > 1 ? 'these guesses' : 'this guess'}: ${listed.join('; ')}.`;
}
