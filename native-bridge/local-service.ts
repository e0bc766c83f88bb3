import { createProjectService, type OpenProjectService, type ProjectOptions } from './project/service';
import type { Pool } from './workbench/supervisor/pool';
import { createWorkbench } from './workbench/workbench';

/** The project side, joined to a Workbench on this machine. `pool` holds workers that are already starting. */
export const createLocalService = ({
  pool,
  ...options
}: Omit<ProjectOptions, 'connect'> & { pool?: Pool }): OpenProjectService =>
  createProjectService({
    ...options,
    connect: (contents, onEvent) =>
      createWorkbench({
        distDir: options.distDir,
        dataDir: options.dataDir,
        keepSpare: options.isLongLived,
        pool,
        contents,
        onEvent,
      }),
  });
