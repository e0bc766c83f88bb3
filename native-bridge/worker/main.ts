import { validated } from '../../core/contract/call';
import { dieWithParent } from '../opencl/system';
import { serveParent } from '../supervisor/serve';
import { answers } from './answers';
import { Driver, type DriverOptions } from './driver';
import { workerCalls } from './protocol';
import type { WorkerEvents } from './task';

dieWithParent();
const options: DriverOptions = JSON.parse(process.argv[2] ?? '{}');
serveParent<WorkerEvents>((events) => validated(workerCalls, answers(new Driver(options, events))), ['progress']);
