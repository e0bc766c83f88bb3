import { build } from 'esbuild';
import { forNode } from '../bundle-options.mjs';

await build({ ...forNode, entryPoints: { 'cli/clpad': 'cli/main.ts' } });
