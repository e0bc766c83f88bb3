import { buildNodeProgram } from '../node-program.mjs';

await buildNodeProgram('worker/driver', 'native-bridge/worker/main.ts');
