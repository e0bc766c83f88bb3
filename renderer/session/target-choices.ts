import type { Session } from '../../core/session/state';
import { kernelsLaunchedBy, targetChoices, targetKey } from '../../core/session/target';
import type { Command } from '../frame/registry';
import { chooseTarget } from './choices';
import { usePad } from './pad';
import { useSession } from './store';

export const hasOwnSteps = ({ pad }: ReturnType<typeof usePad.getState>) => Boolean(pad?.steps?.length);

/** What the toolbar and the Run menu offer to launch. */
export const choicesIn = ({ target, lastBuild, form }: Session, ownSteps: boolean) =>
  targetChoices(target, {
    kernels: lastBuild?.build.kernels.map(({ name }) => name) ?? [],
    launches: form?.launches ?? [],
    launched: kernelsLaunchedBy(form),
    hasOwnSteps: ownSteps,
  });

export const canChooseTarget = ({ target, lastBuild }: Session) =>
  Boolean(lastBuild?.build.kernels.length || targetKey(target));

export const targetCommands = () =>
  choicesIn(useSession.getState(), hasOwnSteps(usePad.getState())).map(({ target, label }): Command => ({
    id: `run.target.${targetKey(target)}`,
    title: label,
    menu: 'Run',
    group: '8',
    submenu: 'Kernel',
    enabled: canChooseTarget,
    checked: (session) => targetKey(session.target) === targetKey(target),
    run: () => chooseTarget(target),
  }));
