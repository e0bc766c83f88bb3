import { buildNodeProgram } from '../node-program.mjs';

await buildNodeProgram('cli/clpad', 'cli/main.ts', { banner: { js: '#!/usr/bin/env node' } });
