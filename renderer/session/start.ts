import { useDocuments } from '../editor/documents';
import { openFiles } from '../editor/open';
import { runCommand } from '../frame/commands';
import { host, startup } from '../host/bridge';
import { openExample } from '../welcome/open-example';
import { keepWorkspace, restoreWorkspace } from './recovery';

async function openFirstExample(): Promise<void> {
  const [first] = await host.listExamples();
  if (first) await openExample(first.id);
}

export async function openStartingFiles(): Promise<void> {
  if (startup.workspace) await restoreWorkspace(startup.workspace);
  else if (startup.files.length === 0) await openFirstExample();
  keepWorkspace();
  await openFiles(startup.files);
  if (useDocuments.getState().tabs.length === 0) runCommand('help.welcome');
}
