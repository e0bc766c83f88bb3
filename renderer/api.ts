// What a feature may use of the window. The visual parts are in ./ui.
export { isCurrent, isDoing, isForOther, isOccupied, resultOf, type Session, shownBuild } from '../core/session/state';
export { defineTask } from '../core/session/task';
export {
  activeEditor,
  type Monaco,
  loadMonaco,
  useSourceEditor,
  viewerOptions,
  whenMonacoLoads,
} from './editor/monaco';
export { isSameFile, loadModel, modelOf, onFileChange, pathOf, replaceText, useDocuments } from './editor/documents';
export { fromMonacoPosition, toMonacoPosition } from './editor/positions';
export { revealPosition } from './editor/reveal';
export { refreshCommands, runCommand, shortcutText } from './frame/commands';
export { hidePanel, showPanel, widenEditor } from './frame/layout';
export type { Command, Feature, Panel } from './frame/registry';
export { onWorkbenchEvent, workbench } from './host/bridge';
export { createSetting } from './host/settings';
export { buildNow, checkNow, currentJob, profileNow, runNow, runTask, setResult, stop } from './session/connect';
export { announceSaved, chooseOpenPath, chooseSavePath, copyText, saveText } from './session/dialogs';
export { chooseDevice, chooseTarget, refreshDevices } from './session/choices';
export { partNamed } from './session/parts';
export { applyFix } from './session/apply-fix';
export { applyPadEdits, loadPad, usePad } from './session/pad';
export { useIsStale, useRunSettings, useSession, useTask } from './session/store';
export { announceFailure } from './ui/toasts';
export { FixButtons } from './session/fix-buttons';
export { RunStale } from './session/run-stale';
export { FindLine, NoResult, NoRun, ShowProblems } from './session/no-result';
