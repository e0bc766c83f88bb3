import { formatCount } from '../../core/format';
import type { Position } from '../../core/outcome';
import type { LineProfile, Profile, StepProfile } from '../../core/profile/result';
import { costText, lineKey, onLine, partsOf, shareText, turnsText } from '../../core/profile/words';
import { profiling } from '../../core/session/task';
import {
  fromMonacoPosition,
  isCurrent,
  isSameFile,
  pathOf,
  resultOf,
  useDocuments,
  useRunSettings,
  useSession,
  useSourceEditor,
} from '../api';
import type { Decoration } from '../assembly/decorations';
import type { CodeEditor, TextModel } from '../editor/monaco';
import './profile.css';
import { keepsProfiling, stepIn, useProfileView } from './store';

const heatLevels = 4;
const mostWordsInStep = 4;

const escaped = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
const markdownOf = (message: string) =>
  partsOf(message)
    .map((part, at) => (at % 2 ? `\`${part}\`` : escaped(part)))
    .join('');

function hoverOf(step: StepProfile, line: LineProfile): string {
  const { executions, activeShare, costShare, wasteShare } = line;
  const wasted = wasteShare >= 0.005 ? `, and wastes ${shareText(wasteShare)}` : '';
  return [
    `Runs ${formatCount(executions)} times, with ${shareText(activeShare)} of lanes active. It makes ${shareText(costShare)} of the cost${wasted}.`,
    ...onLine(step.loops, line).map((loop) => `The loop makes ${turnsText(loop)}.`),
    ...onLine(step.accesses, line)
      .slice(0, 6)
      .map((access) => `\`${access.text.replaceAll('`', "'")}\` ${access.operation}: ${costText(access)}.`),
  ]
    .map(markdownOf)
    .join('  \n');
}

function marksOf(step: StepProfile, model: TextModel, taken: Set<string>): Decoration[] {
  const most = Math.max(...step.lines.map(({ costShare }) => costShare));
  const said = [...step.advice, ...step.hints].slice(0, mostWordsInStep);
  const isHere = ({ file, line }: { file: string; line: number }) =>
    isSameFile(file, pathOf(model)) && line <= model.getLineCount() && !taken.has(lineKey({ file, line }));
  const rangeOf = (line: number, startColumn: number) => ({
    startLineNumber: line,
    startColumn,
    endLineNumber: line,
    endColumn: model.getLineMaxColumn(line),
  });
  const strips = step.lines.filter(isHere).map((line): Decoration => {
    const heat = Math.ceil((heatLevels * line.costShare) / most) || 0;
    const isWasteful = line.wasteShare >= 0.03 && line.wasteShare > line.costShare / 3;
    return {
      range: rangeOf(line.line, 1),
      options: {
        linesDecorationsClassName: `heat-strip heat-${line.costShare < 0.01 ? 0 : heat}${isWasteful ? ' is-wasteful' : ''}`,
        lineNumberHoverMessage: { value: hoverOf(step, line) },
      },
    };
  });
  const firsts = said.filter((each) => isHere(each) && onLine(said, each)[0] === each);
  const words = firsts.map(({ kind, summary, ...place }): Decoration => ({
    range: rangeOf(place.line, model.getLineFirstNonWhitespaceColumn(place.line) || 1),
    options: {
      after: { content: summary, inlineClassName: `profile-words${kind === 'little-work' ? '' : ' is-wasteful'}` },
      hoverMessage: onLine(said, place).map(({ message }) => ({ value: markdownOf(message) })),
    },
  }));
  for (const each of [...step.lines, ...said]) taken.add(lineKey(each));
  return [...strips, ...words];
}

function currentProfile(): Profile | undefined {
  const session = useSession.getState();
  const held = resultOf(session, profiling);
  return isCurrent(session, held) ? held?.profile : undefined;
}

/** The chosen step comes first, and has the lines that steps share. */
function stepsOf(profile: Profile): StepProfile[] {
  const chosen = stepIn(profile, useProfileView.getState().step);
  return [...new Set([...(chosen ? [chosen] : []), ...profile.steps])];
}

/** Shows the line under the cursor in the panel, and the innermost access there. */
function chooseAt(editor: CodeEditor): void {
  const [model, position, profile] = [editor.getModel(), editor.getPosition(), currentProfile()];
  if (!model || !position || !profile) return;
  const { line, column } = fromMonacoPosition(model, position);
  for (const step of stepsOf(profile)) {
    const { file } = step.lines.find((each) => each.line === line && isSameFile(each.file, pathOf(model))) ?? {};
    if (!file) continue;
    const covers = ({ column: start, end }: { column: number; end: Position }) =>
      start <= column && (end.line > line || column <= end.column);
    const access = onLine(step.accesses, { file, line }).findLastIndex(covers);
    const chosen = { file, line, access: access < 0 ? undefined : access };
    return useProfileView.setState({ step: profile.steps.indexOf(step), chosen });
  }
}

/** Keeps a heat strip and a few words in each open source. Under Live they follow edits until the next profile comes. */
export function connectSourceMarks(): void {
  const marked = new WeakMap<TextModel, { first?: StepProfile; ids: string[] }>();
  const update = () => {
    const profile = currentProfile();
    const session = useSession.getState();
    if (!profile && keepsProfiling() && session.armed && resultOf(session, profiling)?.profile) return;
    const steps = profile ? stepsOf(profile) : [];
    for (const { model } of Object.values(useDocuments.getState().documents)) {
      const known = model && marked.get(model);
      if (!model || model.isDisposed() || known?.first === steps[0]) continue;
      const taken = new Set<string>();
      const marks = steps.flatMap((step) => marksOf(step, model, taken));
      marked.set(model, { first: steps[0], ids: model.deltaDecorations(known?.ids ?? [], marks) });
    }
  };
  // Monaco forbids changing decorations while it reports an edit.
  const updateSoon = () => queueMicrotask(update);
  for (const store of [useSession, useDocuments, useProfileView, useRunSettings]) store.subscribe(updateSoon);

  const follow = ({ editor }: { editor?: CodeEditor }) =>
    editor?.onDidChangeCursorPosition(({ source }) => source !== 'api' && chooseAt(editor));
  follow(useSourceEditor.getState());
  useSourceEditor.subscribe(follow);
}
