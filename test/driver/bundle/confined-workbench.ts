// A whole Workbench, for a process that cannot see the project's folder. All bytes pass through its parent.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveParent } from '../../../native-bridge/common/process/serve';
import { createWorkbench } from '../../../native-bridge/workbench/workbench';

const [distDir, dataDir] = process.argv.slice(2);

serveParent<any>((parent) => ({
  list: (folder: string) => readdirSync(folder),
  ...createWorkbench({
    distDir,
    dataDir,
    contents: {
      async locate(digest) {
        const path = join(dataDir, digest);
        writeFileSync(path, await parent.fetch(digest));
        return { status: 'ok', path };
      },
      async receive(output, write) {
        const path = join(dataDir, randomUUID());
        const ending = await write(path);
        if (ending.status === 'ok') await parent.deliver(output, readFileSync(path));
        return ending;
      },
    },
  }),
}));
