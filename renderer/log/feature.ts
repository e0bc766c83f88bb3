import { lazy } from 'react';
import { copyText, type Feature, shownBuild, useSession, whenMonacoLoads } from '../api';

export default {
  panels: [
    {
      id: 'log',
      title: 'Build log',
      region: 'bottom',
      order: 40,
      shortcut: 'Mod+Shift+L',
      component: lazy(() => import('./log-panel')),
    },
  ],
  commands: [
    {
      id: 'log.copy',
      title: 'Copy the Build Log',
      menu: 'Edit',
      group: '5',
      enabled: (session) => Boolean(shownBuild(session)?.log),
      run: () => copyText(shownBuild(useSession.getState())?.log ?? ''),
    },
  ],
  activate() {
    whenMonacoLoads(({ languages }) => {
      languages.register({ id: 'build-log' });
      languages.setMonarchTokensProvider('build-log', {
        ignoreCase: true,
        tokenizer: {
          root: [
            [/(?:fatal )?error\b(?=\s*:)/, 'log.error'],
            [/warning\b(?=\s*:)/, 'log.warning'],
            [/(?:note|info)\b(?=\s*:)/, 'comment'],
            [/^[\s|~]*\^[\s~]*$/, 'string'],
            [/\w+/, ''],
          ],
        },
      });
    });
  },
} satisfies Feature;
