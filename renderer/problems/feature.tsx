import { lazy } from 'react';
import { problemsOf } from '../../core/session/problems';
import { type Feature, revealPosition, showPanel, useSession, whenMonacoLoads } from '../api';
import { isPanelVisible } from '../frame/layout';
import { Badge } from '../ui';
import { connectMarkers } from './markers';
import { listProblems, placed, useProblems } from './store';

function ProblemCount() {
  const problems = useProblems((state) => state.problems);
  const has = (severity: string) => problems.some((problem) => problem.severity === severity);
  return (
    problems.length > 0 && (
      <Badge tone={has('error') ? 'danger' : has('warning') ? 'warning' : 'neutral'}>{problems.length}</Badge>
    )
  );
}

let nextProblem = 0;

function goToNextProblem() {
  const located = useProblems
    .getState()
    .problems.flatMap(({ file, line, column }) => (file ? [{ file, line, column }] : []));
  const place = located[nextProblem++ % located.length];
  return place ? revealPosition(place) : showPanel('problems');
}

export default {
  panels: [
    {
      id: 'problems',
      title: 'Problems',
      region: 'bottom',
      order: 30,
      shortcut: 'Mod+Shift+M',
      badge: ProblemCount,
      component: lazy(() => import('./problems-panel')),
    },
  ],
  commands: [
    {
      id: 'edit.nextProblem',
      title: 'Go to Next Problem',
      menu: 'Edit',
      group: '3',
      shortcut: 'F8',
      run: goToNextProblem,
    },
  ],
  activate() {
    whenMonacoLoads(connectMarkers);
    let wasBroughtForward = false;
    useSession.subscribe(({ report }, before) => {
      if (report === before.report) return;
      const problems = problemsOf(report).map(placed);
      listProblems('report', problems);
      nextProblem = 0;

      // Panels change only for what the user asked for, never under their typing; and change back once it is mended.
      const failed = report && report.status !== 'ok' && report.status !== 'wrong-result';
      if (
        failed &&
        (report.wasAskedFor || report.status === 'crashed' || report.status === 'timeout') &&
        !isPanelVisible('problems')
      ) {
        wasBroughtForward = true;
        showPanel('problems');
      } else if (report?.run && problems.length === 0 && wasBroughtForward) {
        wasBroughtForward = false;
        if (isPanelVisible('problems')) showPanel('buffers');
      }
    });
  },
} satisfies Feature;
