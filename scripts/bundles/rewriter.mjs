import { build } from 'esbuild';
import { forNode } from '../bundle-options.mjs';

await build({ ...forNode, entryPoints: { 'worker/rewriter': 'native-bridge/workbench/toolchain/rewriter-main.ts' } });
