import { lazy } from 'react';
import { chooseSavePath, copyText, type Feature, saveText, type Session, useSession } from '../api';
import { shownText } from './store';

const hasText = (session: Session) => shownText(session) !== '';

async function save(): Promise<void> {
  const text = shownText();
  const path = await chooseSavePath({ suggestedName: 'output.txt' });
  if (path) await saveText(path, text);
}

function OutputMark() {
  const hasOutput = useSession(hasText);
  return hasOutput && <span className="tab-dot" role="img" aria-label="has text" />;
}

export default {
  panels: [
    {
      id: 'output',
      title: 'Output',
      region: 'bottom',
      order: 50,
      shortcut: 'Mod+Shift+U',
      badge: OutputMark,
      component: lazy(() => import('./output-panel')),
    },
  ],
  commands: [
    {
      id: 'output.copy',
      title: 'Copy the Output',
      menu: 'Edit',
      group: '5',
      enabled: hasText,
      run: () => copyText(shownText()),
    },
    { id: 'output.save', title: 'Save the Output…', menu: 'File', group: '4', enabled: hasText, run: save },
  ],
} satisfies Feature;
