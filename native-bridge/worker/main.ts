import { startDriver } from '../opencl/start';
import { dieWithParent, yieldToOthers } from '../opencl/system';
import type { DriverOptions } from './driver';

dieWithParent();
const options: DriverOptions = JSON.parse(process.argv[2] ?? '{}');
if (options.isLongLived) yieldToOthers();
// The driver starts on another thread while the rest of this program is evaluated.
const started = startDriver(options.library);
void import('./serve').then(({ serve }) => serve(options, started));
