// What a feature may use of the window. The visual parts are in ./ui.
export {
  activeEditor,
  type Monaco,
  loadMonaco,
  useSourceEditor,
  viewerOptions,
  whenMonacoLoads,
} from './editor/monaco';
export { loadModel, modelOf, pathOf, replaceText, useDocuments } from './editor/documents';
export { fromMonacoPosition, toMonacoPosition } from './editor/positions';
export { revealPosition } from './editor/reveal';
export { refreshCommands, runCommand } from './frame/commands';
export { showPanel } from './frame/layout';
export type { Command, Feature, Panel } from './frame/registry';
export { onWorkbenchEvent, workbench } from './host/bridge';
export { createSetting } from './host/settings';
export { currentJob, runActivity, setProgress, stop } from './session/activity';
export { announceFailure, announceSaved, chooseOpenPath, chooseSavePath, copyText, saveText } from './session/dialogs';
export { buildNow, chooseDevice, chooseTarget, refreshDevices, runNow } from './session/live';
export { applyFix } from './session/apply-fix';
export { applyPadEdits, loadPad, usePad } from './session/pad';
export { type Session, shownBuild, useSession } from './session/store';
export { FixButtons } from './session/fix-buttons';
export { RunStale } from './session/run-stale';
export { NoResult, NoRun, ShowProblems } from './session/no-result';
