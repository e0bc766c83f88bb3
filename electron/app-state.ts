import { join } from 'node:path';
import * as z from 'zod/mini';
import { type Startup, themeChoices, workspaceSchema } from '../core/contract/app';
import { KeptFile } from './kept-file';

const windowSchema = z.partial(
  z.object({
    bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
    maximized: z.boolean(),
    theme: z.enum(themeChoices),
  }),
);

/** Everything that comes back on restart. */
export function loadAppState(dataDir: string) {
  return {
    settings: new KeptFile(join(dataDir, 'settings.json'), z.record(z.string(), z.unknown())),
    workspace: new KeptFile(join(dataDir, 'workspace.json'), workspaceSchema),
    recent: new KeptFile(join(dataDir, 'recent.json'), z.array(z.string())),
    window: new KeptFile(join(dataDir, 'window.json'), windowSchema),
  };
}

export type AppState = ReturnType<typeof loadAppState>;

export const startupOf = (state: AppState, files: string[], untitledFolder: string): Startup => ({
  settings: state.settings.value ?? {},
  workspace: state.workspace.value,
  files,
  recent: state.recent.value ?? [],
  untitledFolder,
  isMac: process.platform === 'darwin',
  warnings: Object.values(state).flatMap(({ warning }) => warning ?? []),
});
