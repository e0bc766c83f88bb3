import { build } from 'esbuild';
import { forNode } from '../bundle-options.mjs';

await build({ ...forNode, entryPoints: { 'worker/driver': 'native-bridge/worker/main.ts' } });
