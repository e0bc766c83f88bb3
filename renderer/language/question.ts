import type { IPosition } from 'monaco-editor/editor/editor.api.js';
import { traitsOf } from '../../core/device/traits';
import { currentJob, fromMonacoPosition, pathOf, useSession } from '../api';
import type { TextModel } from '../editor/monaco';

/** Names an editor's file within the open program, on the chosen device. */
export function questionAbout(model: TextModel) {
  const [job, file] = [currentJob(), pathOf(model)];
  const { device } = useSession.getState();
  return job && file !== undefined ? { job, file, traits: device && traitsOf(device.info) } : undefined;
}

export function questionAt(model: TextModel, position: IPosition) {
  const question = questionAbout(model);
  return question && { ...question, ...fromMonacoPosition(model, position) };
}
