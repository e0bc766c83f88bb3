import { buildNodeProgram } from '../node-program.mjs';

await buildNodeProgram('worker/launcher', 'native-bridge/worker/counters/launcher.ts');
