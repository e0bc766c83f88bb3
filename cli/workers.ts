import { resolve } from 'node:path';
import { Pool } from '../native-bridge/workbench/supervisor/pool';

declare const __dirname: string;

export const distDir = resolve(__dirname, '..');
export const pool = new Pool(distDir, false);
