import { fileName } from '../../core/pad/names';
import { host } from '../host/bridge';
import { allDocuments, documentOf, isUntitled, useDocuments } from './documents';
import { ownerOfPad, ownPadOf } from './pads';
import { succeeded, writeDocument } from './save';
import { saveAs } from './save-as';
import { discard, withHiddenPad } from './tabs';

export async function save(path: string): Promise<boolean> {
  if (isUntitled(path)) return saveAs(path);
  if (!succeeded(await writeDocument(path))) return false;
  const pad = ownPadOf(path);
  return !pad?.dirty || succeeded(await writeDocument(pad.path));
}

export async function saveAll(): Promise<void> {
  for (const { path } of allDocuments()) if (documentOf(path)?.dirty) await save(path);
}

export async function closeTab(path: string): Promise<void> {
  const { tabs } = useDocuments.getState();
  const owner = ownerOfPad(path);
  // A pad stays in force, unsaved or not, for as long as its source is open.
  if (owner && tabs.includes(owner) && (isUntitled(path) || !documentOf(path)?.dirty)) {
    return useDocuments.setState(({ active }) => ({
      tabs: tabs.filter((tab) => tab !== path),
      active: active === path ? owner : active,
    }));
  }
  const closing = withHiddenPad(path);
  const unsaved = closing.filter((file) => documentOf(file)?.dirty);
  if (unsaved.length > 0) {
    const message = `Save the changes to ${unsaved.map(fileName).join(' and ')}?`;
    const answer = await host.ask({
      message,
      detail: 'They are lost if you do not.',
      buttons: ['Save', "Don't Save", 'Cancel'],
    });
    if (answer === 2 || (answer === 0 && !(await save(path)))) return;
  }
  discard(closing);
}
