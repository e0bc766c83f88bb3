import { startDriver } from '../opencl/start';
import { dieWithParent } from '../opencl/system';
import type { WorkerOptions } from '../common/protocol/task';

dieWithParent();
const options: WorkerOptions = JSON.parse(process.argv[2] ?? '{}');
// The driver starts on another thread while the rest of this program is evaluated.
const started = startDriver(options.library);
void import('./serve').then(({ serve }) => serve(options, started));
