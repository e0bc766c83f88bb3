import { validated } from '../../core/contract/call';
import { serveParent } from '../supervisor/serve';
import { answers } from './answers';
import { Driver, type DriverOptions } from './driver';
import { workerCalls } from './protocol';
import type { WorkerEvents } from './task';

export function serve(options: DriverOptions, started: Promise<void>): void {
  serveParent<WorkerEvents>(
    (events) => validated(workerCalls, answers(new Driver(options, events, started))),
    ['progress'],
  );
}
