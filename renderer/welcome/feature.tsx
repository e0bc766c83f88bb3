import { House } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, useDocuments } from '../api';
import { setCover } from '../frame/layout';

const Welcome = lazy(() => import('./welcome'));

const showWelcome = () => setCover(<Welcome />);

export default {
  commands: [
    {
      id: 'help.welcome',
      title: 'Welcome and Examples',
      toolbarTitle: 'Examples',
      menu: 'Help',
      group: '9',
      shortcut: 'F1',
      icon: House,
      toolbar: 'end',
      run: showWelcome,
    },
  ],
  activate() {
    useDocuments.subscribe(({ tabs }, before) => {
      if (tabs.length === 0 && before.tabs.length > 0) showWelcome();
    });
  },
} satisfies Feature;
