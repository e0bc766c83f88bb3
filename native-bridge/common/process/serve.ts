import { createBirpc } from 'birpc';

/** A child's half of the channel that `Child` opens. `eventNames` lists those of the parent's functions that give no answer. */
export function serveParent<Events extends object>(
  create: (events: Events) => object,
  eventNames: (keyof Events)[] = [],
): void {
  const functions = {};
  const parent = createBirpc<Events>(functions, {
    post: (message) => process.send?.(message),
    on: (receive) => process.on('message', receive),
    eventNames,
    timeout: -1,
  });
  Object.assign(functions, create(parent as Events));
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
}
