import type { IPosition } from 'monaco-editor/editor/editor.api.js';
import { traitsOf } from '../../core/device/traits';
import { currentJob, fromMonacoPosition, pathOf, useSession } from '../api';
import type { TextModel } from '../editor/monaco';
import { partNamed } from '../session/parts';

/** Names an editor's file within the open program, on the chosen device. */
export function questionAbout(model: TextModel) {
  const [job, path, session] = [currentJob(), pathOf(model), useSession.getState()];
  const { device } = session;
  const file = path && (partNamed(session, path) ?? path);
  return job && file !== undefined ? { job, file, traits: device && traitsOf(device.info) } : undefined;
}

export function questionAt(model: TextModel, position: IPosition) {
  const question = questionAbout(model);
  return question && { ...question, ...fromMonacoPosition(model, position) };
}
