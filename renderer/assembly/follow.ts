// Asks the Workbench for what the visible panels lack. The Workbench orders the work, and keeps it out of a run's way.
import { useEffect } from 'react';
import type { Job } from '../../core/contract/job';
import type { AnalysisParts, AnalysisRequest } from '../../core/contract/nvidia';
import { settingsOfBuild } from '../../core/nvidia/assembler';
import type { Failure } from '../../core/outcome';
import type { Report } from '../../core/run/report';
import { currentJob, isCurrent, onWorkbenchEvent, type Session, usePad, useSession, workbench } from '../api';
import { type Compilation, isOffline, offlineArchOf, ptxOf, useAssembly, useAssemblySettings } from './store';

type Need = 'build' | 'sass' | 'pinnedSass';

/** How many visible panels need each part. Nothing is worked out for a hidden one. */
const needs: Record<Need, number> = { build: 0, sass: 0, pinnedSass: 0 };

/** The input that the panels' build, or failure, came from. */
let builtInput: string | undefined;
/** The input whose analysis ran to its end. */
let analysedInput: string | undefined;
/** The analysis whose events are shown. */
let analysis: { input: string; stream: number; job: Job; buildKey?: string } | undefined;
let lastStream = 0;
let isDisassembling = false;
let isFindingTools = false;

const { getState, setState } = useAssembly;

const offlineArch = () => offlineArchOf(useAssemblySettings.getState().offlineArch, getState().tools);

/** Changes whenever an offline build could. Another device's build key leaves NVIDIA's settings out. */
function offlineInput({ file, report, lastBuild }: Session): string {
  const { nvidia, vars, options } = usePad.getState().pad ?? {};
  const text = report?.build?.key ?? (report?.status === 'ok' ? lastBuild?.build.key : report?.job.tag);
  return JSON.stringify([file, offlineArch(), text, report?.job.overrides?.launch, nvidia, nvidia && vars, options]);
}

/** Gives the parts to the current and the pinned compilation, where they are of that build. */
function amend(buildKey: string | undefined, parts: AnalysisParts): void {
  const amended = (held?: Compilation) => (held && held.build.key === buildKey ? { ...held, ...parts } : held);
  setState(({ current, pinned }) => ({ current: amended(current), pinned: amended(pinned) }));
}

function showBuild({ build, form }: Report, job: Job, parts: AnalysisParts): void {
  const { current } = getState();
  // An analysis that a run cut short starts again, and what it had shown stays.
  const kept = current?.build.key === build?.key ? current : undefined;
  setState({ current: build?.nvidia && { ...build.nvidia, build, ...kept, job, form, ...parts }, failure: undefined });
}

function endAnalysis(failure?: Failure): void {
  const { input } = analysis ?? {};
  analysis = undefined;
  if (failure?.status !== 'cancelled') {
    builtInput = analysedInput = input;
    if (failure) setState({ failure });
  }
  catchUp();
}

onWorkbenchEvent((event) => {
  if (!('stream' in event) || event.stream !== analysis?.stream) return;
  if (event.kind === 'analysisEnded') return endAnalysis();
  if (!event.report) return amend(analysis.buildKey, event.parts);
  analysis.buildKey = event.report.build?.key;
  builtInput = analysis.input;
  showBuild(event.report, analysis.job, event.parts);
  catchUp();
});

/** The result that has just come is painted before anything that follows from it is asked for. */
const afterPaint = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 100 }));

async function analyse(input: string, job: Job, arch?: string): Promise<void> {
  const asked = (analysis = { input, stream: ++lastStream, job, buildKey: getState().current?.build.key });
  await afterPaint();
  if (analysis !== asked) return;
  const wants: AnalysisRequest['wants'] = needs.sass > 0 ? ['linked', 'advice', 'sass'] : ['linked', 'advice'];
  const ending = await workbench.analyse({ job: { ...job, tag: undefined }, arch, wants, stream: asked.stream });
  if (analysis === asked && ending.status !== 'ok') endAnalysis(ending);
}

/** For a compilation that no analysis is about to complete. */
async function disassemble(compilation: Compilation): Promise<void> {
  const { arch, build, job } = compilation;
  const request = { ptx: ptxOf(compilation), timeoutSeconds: job.timeoutSeconds, ...settingsOfBuild(arch, build) };
  isDisassembling = true;
  const sass = await workbench.disassemble(request).finally(() => (isDisassembling = false));
  if (sass.status !== 'cancelled') amend(build.key, { sass });
  catchUp();
}

async function findTools(): Promise<void> {
  isFindingTools = true;
  await afterPaint();
  setState({ tools: await workbench.offlineTargets().finally(() => (isFindingTools = false)) });
  catchUp();
}

/** The driver's PTX is in the session's own build, so it shows at once. */
function showDriverBuild({ lastBuild }: Session): void {
  const { build, job } = lastBuild ?? {};
  if (getState().current?.build.key === build?.key) return;
  analysedInput = undefined;
  setState({ current: build?.nvidia && job && { ...build.nvidia, build, job }, failure: undefined });
}

function catchUp(): void {
  if (needs.build === 0) return;
  const session = useSession.getState();
  const offline = isOffline(session, useAssemblySettings.getState());
  if (!offline) showDriverBuild(session);
  const { current, pinned, tools } = getState();
  const input = offline ? offlineInput(session) : current?.build.key;
  if (analysis && analysis.input !== input) analysis = undefined;
  const behind = offline && input !== builtInput;
  if (behind !== getState().behind) setState({ behind });

  // What to ask for is not settled until the session's own work ends.
  if (session.busy || session.pending || analysis) return;
  if (!tools && !isFindingTools) void findTools();
  const canAnalyse = offline
    ? tools?.missing.length === 0 && isCurrent(session, session.report)
    : isCurrent(session, session.lastBuild);
  const job = offline ? currentJob() : current?.job;
  if (canAnalyse && job && input !== undefined && (behind || input !== analysedInput))
    return void analyse(input, job, offline ? offlineArch() : undefined);

  const lacking = [needs.sass > 0 && current, needs.pinnedSass > 0 && pinned].find((held) => held && !held.sass);
  if (lacking && !isDisassembling) void disassemble(lacking);
}

function startOver(): void {
  builtInput = analysedInput = analysis = undefined;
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
  catchUp();
});

/** After a tool was installed, or a failure that may not repeat. */
export function tryAgain(): void {
  const retried = (compilation?: Compilation) =>
    compilation?.sass?.status === 'ok' ? compilation : compilation && { ...compilation, sass: undefined };
  builtInput = analysedInput = undefined;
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
