import { startDriver } from '../opencl/start';
import { dieWithParent } from '../opencl/system';
import type { DriverOptions } from './state';

dieWithParent();
const options: DriverOptions = JSON.parse(process.argv[2] ?? '{}');
// The driver starts on another thread while the rest of this program is evaluated.
const started = startDriver(options.library);
void import('./serve').then(({ serve }) => serve(options, started));
