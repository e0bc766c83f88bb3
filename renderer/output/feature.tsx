import { lazy } from 'react';
import { type Feature, useSession } from '../api';

function OutputMark() {
  const hasOutput = useSession(({ report, lastRun }) => {
    const output = report?.lastOutput ?? lastRun?.run;
    return Boolean(output?.printf || output?.driverOutput);
  });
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
} satisfies Feature;
