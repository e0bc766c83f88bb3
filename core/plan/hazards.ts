import { formatPadPath } from '../pad/parse';
import { type Command, type Plan, type Touch, touchesOf } from './plan';

interface Use {
  index: number;
  command: Command;
  touch: Touch;
}

const describe = ({ command }: Use) =>
  `${command.kind === 'launch' ? command.kernel : 'the copy'} (${command.id ?? formatPadPath(command.path)})`;

/** Whether one command waits, however indirectly, for an earlier one. Answers are kept so that long loops stay linear. */
function orderOf(commands: readonly Command[]) {
  const knownFollowers = new Map<number, Set<number>>();
  return (earlier: number, later: number): boolean => {
    const followers = knownFollowers.get(earlier) ?? new Set([earlier]);
    knownFollowers.set(earlier, followers);
    const pending = new Set([later]);
    for (const index of pending) {
      if (followers.has(index)) {
        followers.add(later);
        return true;
      }
      for (const awaited of commands[index]?.waitsFor ?? []) if (awaited >= earlier) pending.add(awaited);
    }
    return false;
  };
}

/** On an out-of-order queue: pairs of steps that touch one buffer, one writing, with no order between them. */
export function findHazards(commands: readonly Command[]): Pick<Plan, 'findings' | 'notes'> {
  const hazards: Pick<Plan, 'findings' | 'notes'> = { findings: [], notes: [] };
  const isOrdered = orderOf(commands);
  const reported = new Set<string>();
  // Only each step's latest use of a buffer is kept: a loop's turns are alike.
  const latestUses = new Map<string, Map<string, Use>>();

  function report(earlier: Use, later: Use): void {
    const { buffer } = later.touch;
    const verb = ({ touch }: Use) =>
      `${touch.certain ? '' : 'may '}${touch.writes ? 'write' : 'read'}${touch.certain ? 's' : ''}`;
    const { id } = earlier.command;
    const isLoop = String(earlier.command.path) === String(later.command.path);
    const message =
      `${describe(earlier)} ${verb(earlier)} ${buffer} and ${isLoop ? 'its next turn' : describe(later)} ${verb(later)} it, ` +
      `with no order between them. ${id === undefined ? 'Give the first an "id", and list it' : `List "${id}"`} in the other's "after".`;
    if ([earlier, later].some(({ touch }) => touch.writes && touch.certain)) {
      hazards.findings.push({ kind: 'missing-dependency', buffer, message });
    } else {
      const assumed = ' The write is assumed, because the pointer is not const.';
      hazards.notes.push({ kind: 'assumed-write', buffer, message: message + assumed });
    }
  }

  commands.forEach((command, index) => {
    for (const touch of touchesOf(command).filter(({ reads, writes }) => reads || writes)) {
      const use = { index, command, touch };
      const uses = latestUses.get(touch.buffer) ?? new Map<string, Use>();
      for (const other of uses.values()) {
        const pair = `${touch.buffer}|${other.command.path.join()}|${command.path.join()}`;
        if (other.index === index || !(other.touch.writes || touch.writes) || reported.has(pair)) continue;
        if (isOrdered(other.index, index)) continue;
        reported.add(pair);
        report(other, use);
      }
      latestUses.set(touch.buffer, uses.set(`${command.path.join()}|${touch.writes}`, use));
    }
  });
  return hazards;
}
