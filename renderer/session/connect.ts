// Joins the session's logic, in core/session, to this window's store, documents and Workbench.
import { createActivities } from '../../core/session/activities';
import { keepIdentified } from '../../core/session/identify';
import { createLive } from '../../core/session/live';
import { jobOf, type Surroundings } from '../../core/session/surroundings';
import { unsavedTexts } from '../editor/documents';
import { onWorkbenchEvent, workbench } from '../host/bridge';
import { dispatch, useRunSettings, useSession } from './store';

const surroundings: Surroundings = {
  getSession: useSession.getState,
  subscribe: useSession.subscribe,
  dispatch,
  workbench,
  onWorkbenchEvent,
  unsavedTexts,
  settings: useRunSettings.getState,
};

const activities = createActivities(surroundings);
keepIdentified(surroundings);

export const live = createLive(surroundings, activities);
export const { buildNow, runNow, checkNow, profileNow } = live;
export const { runTask, setResult, stop } = activities;
export const currentJob = () => jobOf(surroundings);
