import { create } from 'zustand';
import { offsetInPad, type Problem } from '../../core/session/problems';
import { fromMonacoPosition, modelOf, usePad } from '../api';

export const useProblems = create<{ problems: Problem[] }>(() => ({ problems: [] }));

const lists: Record<'report' | 'offline', Problem[]> = { report: [], offline: [] };

/** Replaces the problems of the session's report, or those of the offline target, which come later. */
export function listProblems(source: keyof typeof lists, problems: Problem[]): void {
  if (problems.length === 0 && lists[source].length === 0) return;
  lists[source] = problems;
  useProblems.setState({ problems: Object.values(lists).flat() });
}

/** Gives a problem about a value in the pad its place in the pad's text. */
export function placed(problem: Problem): Problem {
  const file = usePad.getState().path;
  const model = file === undefined ? undefined : modelOf(file);
  if (problem.line !== undefined || !problem.padPath || !model) return problem;
  return {
    ...problem,
    file,
    ...fromMonacoPosition(model, model.getPositionAt(offsetInPad(model.getValue(), problem.padPath))),
  };
}
