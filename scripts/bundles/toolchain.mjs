import { buildNodeProgram } from '../node-program.mjs';
import './wasm.mjs';

await buildNodeProgram('worker/toolchain', 'native-bridge/worker/toolchain/main.ts');
