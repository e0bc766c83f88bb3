import type { Analysis, AnalysisParts, AnalysisRequest } from '../../../core/contract/nvidia';
import type { Advice } from '../../../core/nvidia/advice';
import { type AssemblerSettings, settingsOfBuild } from '../../../core/nvidia/assembler';
import type { Failure, Outcome } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';
import type { AdviceRequest, OfflineReport } from '../../common/protocol/toolchain';

/** The slow things that an analysis is made of, each for one job. */
export interface AnalysisSteps {
  /** The driver's build, when the caller has just had it. */
  knownBuild?: Report;
  build(): Promise<OfflineReport>;
  link(): Promise<Outcome<{ ptx: string }>>;
  disassemble(ptx: string, settings: AssemblerSettings): Promise<Outcome<{ sass: string }>>;
  advise(request: Omit<AdviceRequest, 'texts'>): Promise<Advice[] | Failure>;
}

/** Takes only the steps that `wants` needs, the quickest first. An abort throws its reason, and nothing more is told. */
export async function analyse(
  steps: AnalysisSteps,
  wants: AnalysisRequest['wants'],
  signal: AbortSignal,
  tell: (made: { report?: Report; parts: AnalysisParts }) => void = () => {},
): Promise<Analysis> {
  const { linkedPtx, ...report }: OfflineReport = steps.knownBuild ?? (await steps.build());
  signal.throwIfAborted();
  const { build } = report;
  if (report.status !== 'ok' || !build?.nvidia) return report;
  const { nvidia, kernels } = build;

  const parts: AnalysisParts = linkedPtx === undefined ? {} : { linked: { status: 'ok', ptx: linkedPtx } };
  if (!steps.knownBuild) tell({ report, parts: { ...parts } });
  const add = (made: AnalysisParts) => {
    signal.throwIfAborted();
    Object.assign(parts, made);
    tell({ parts: made });
  };
  const ptx = () => (parts.linked?.status === 'ok' ? parts.linked.ptx : nvidia.ptx);
  const link = async () => add({ linked: await steps.link() });
  const advise = async () => {
    if (!wants.includes('advice')) return;
    const advice = await steps.advise({
      kernels,
      ptx: ptx(),
      sass: parts.sass?.status === 'ok' ? parts.sass.sass : undefined,
    });
    // Advice is an extra, and a program that is too long for it has still been built.
    add({ advice: Array.isArray(advice) ? advice : [] });
  };

  if (!parts.linked && (wants.includes('linked') || wants.includes('sass'))) await link();
  await advise();
  if (!parts.linked && parts.advice?.length) {
    await link();
    await advise();
  }
  // Only the SASS shows where the spills are.
  const spills = parts.advice?.some(({ kind }) => kind === 'spills');
  if (wants.includes('sass') || spills)
    add({ sass: await steps.disassemble(ptx(), settingsOfBuild(nvidia.arch, build)) });
  if (spills) await advise();
  return { ...report, ...parts };
}
