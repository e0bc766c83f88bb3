import { useEffect } from 'react';
import { settingsOfBuild } from '../../core/nvidia/assembler';
import { currentJob, isCurrent, type Session, usePad, useSession, workbench } from '../api';
import { type Compilation, isOffline, offlineArchOf, ptxOf, useAssembly, useAssemblySettings } from './store';

type Need = 'build' | 'sass' | 'pinnedSass';

/** How many visible panels need each part. Nothing is worked out for a hidden one. */
const needs: Record<Need, number> = { build: 0, sass: 0, pinnedSass: 0 };

/** What the last offline build was made from. */
let builtInput: string | undefined;
/** The one task in progress. */
let working: { cancelled: boolean } | undefined;

const { getState, setState } = useAssembly;

/** Changes whenever an offline build could. Another device's build key leaves NVIDIA's settings out. */
function offlineInput({ file, report, lastBuild }: Session): string {
  const { nvidia, vars, options } = usePad.getState().pad ?? {};
  const arch = offlineArchOf(useAssemblySettings.getState().offlineArch, getState().tools);
  const text = report?.build?.key ?? (report?.status === 'ok' ? lastBuild?.build.key : report?.job.tag);
  return JSON.stringify([file, arch, text, report?.job.overrides?.launch, nvidia, nvidia && vars, options]);
}

function amend(compilation: Compilation, parts: Partial<Compilation>): void {
  const amended = (other?: Compilation) => (other?.build === compilation.build ? { ...other, ...parts } : other);
  setState(({ current, pinned }) => ({ current: amended(current), pinned: amended(pinned) }));
}

/** A task asks the Workbench for something, and gives the function that shows it. */
type Task = () => Promise<(() => void) | undefined>;

const findTools: Task = async () => {
  const tools = await workbench.offlineTargets();
  return () => setState({ tools });
};

const buildOffline: Task = async () => {
  const job = currentJob();
  if (!job) return undefined;
  const input = offlineInput(useSession.getState());
  const arch = offlineArchOf(useAssemblySettings.getState().offlineArch, getState().tools);
  const report = await workbench.buildOffline({ job, arch });
  if (report.status === 'cancelled') return undefined;
  return () => {
    builtInput = input;
    const { build, form, linkedPtx: ptx = '' } = report;
    if (report.status !== 'ok') return setState({ failure: report });
    const current = build?.nvidia && {
      ...build.nvidia,
      build,
      job,
      form,
      linked: { status: 'ok', ptx } as const,
    };
    setState({ current, failure: undefined });
  };
};

const link =
  (compilation: Compilation): Task =>
  async () => {
    const linked = await workbench.linkPtx({ job: compilation.job });
    if (linked.status === 'cancelled') return undefined;
    return () => amend(compilation, { linked });
  };

const disassemble =
  (compilation: Compilation): Task =>
  async () => {
    const { arch, build, job } = compilation;
    const sass = await workbench.disassemble({
      ptx: ptxOf(compilation),
      timeoutSeconds: job.timeoutSeconds,
      ...settingsOfBuild(arch, build),
    });
    return sass.status === 'cancelled' ? undefined : () => amend(compilation, { sass });
  };

function nextTask(session: Session, offline: boolean): Task | undefined {
  const { current, pinned, tools, behind } = getState();
  if (offline && !tools) return findTools;
  if (behind && tools?.missing.length === 0 && isCurrent(session, session.report)) return buildOffline;
  if (current && !current.linked) return isCurrent(session, session.lastBuild) ? link(current) : undefined;
  if (current && !current.sass && needs.sass > 0) return disassemble(current);
  if (pinned && !pinned.sass && needs.pinnedSass > 0) return disassemble(pinned);
  return tools ? undefined : findTools;
}

/** The driver's PTX is in the session's own build, so it shows at once. */
function showDriverBuild({ lastBuild }: Session): void {
  const { build, job } = lastBuild ?? {};
  if (getState().current?.build.key === build?.key) return;
  setState({ current: build?.nvidia && job && { ...build.nvidia, build, job } });
}

function cancelWork(): void {
  if (!working || working.cancelled) return;
  working.cancelled = true;
  void workbench.cancelAnalysis();
}

/** The result that has just come is painted before anything that follows from it is asked for. */
const afterPaint = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 100 }));

/** Takes the next step toward what the visible panels need, never while the session builds or runs. */
function catchUp(): void {
  if (needs.build === 0) return;
  const session = useSession.getState();
  const offline = isOffline(session, useAssemblySettings.getState());
  if (!offline) showDriverBuild(session);
  const behind = offline && offlineInput(session) !== builtInput;
  if (behind !== getState().behind) setState({ behind });

  if (session.busy || session.pending) return cancelWork();
  const task = working ? undefined : nextTask(session, offline);
  if (!task) return;
  const started = (working = { cancelled: false });
  void afterPaint()
    .then(() => (started.cancelled ? undefined : task()))
    .then((show) => (started.cancelled ? undefined : show?.()))
    .finally(() => (working = undefined))
    .then(catchUp);
}

function startOver(): void {
  cancelWork();
  builtInput = undefined;
  setState({ current: undefined, failure: undefined });
}

useSession.subscribe((session, before) => {
  const settings = useAssemblySettings.getState();
  const isOther = session.file !== before.file || isOffline(session, settings) !== isOffline(before, settings);
  // With no panel to keep it up to date, an old compilation would be pinned or swept as if it were this one.
  const isLeftBehind = needs.build === 0 && session.lastBuild?.build.key !== before.lastBuild?.build.key;
  if (isOther || isLeftBehind) startOver();
  if (session.file !== before.file || session.target !== before.target) setState({ kernel: undefined });
  catchUp();
});

useAssemblySettings.subscribe((settings, before) => {
  const session = useSession.getState();
  if (isOffline(session, settings) !== isOffline(session, before)) startOver();
  else if (settings.offlineArch !== before.offlineArch) cancelWork();
  catchUp();
});

/** After a tool was installed, or a failure that may not repeat. */
export function tryAgain(): void {
  const retried = (compilation?: Compilation) =>
    compilation?.sass?.status === 'ok' ? compilation : compilation && { ...compilation, sass: undefined };
  if (getState().failure) builtInput = undefined;
  setState(({ current, pinned }) => ({
    tools: undefined,
    failure: undefined,
    current: retried(current),
    pinned: retried(pinned),
  }));
  catchUp();
}

/** Keeps a part up to date while the calling component is shown. */
export function useNeed(need: Need, wanted = true): void {
  useEffect(() => {
    if (!wanted) return undefined;
    needs[need]++;
    catchUp();
    return () => {
      needs[need]--;
    };
  }, [need, wanted]);
}
