import { create } from 'zustand';
import type { BuildReport } from '../../core/build/report';
import type { Job } from '../../core/contract/job';
import type { AnalysisParts, OfflineTargets } from '../../core/contract/nvidia';
import type { Device } from '../../core/device/device';
import { traitsOf } from '../../core/device/traits';
import { launchedKernels } from '../../core/nvidia/kernel-launch';
import type { AssemblyLanguage } from '../../core/nvidia/listing';
import type { Failure } from '../../core/outcome';
import type { LaunchForm } from '../../core/plan/form';
import { createSetting, type Session, useIsStale, useSession } from '../api';

export const languageNames: Record<AssemblyLanguage, string> = { ptx: 'PTX', sass: 'SASS' };

/** One build by NVIDIA's driver or by the offline toolchain. Its slower parts arrive later. */
export interface Compilation extends NonNullable<BuildReport['nvidia']>, AnalysisParts {
  build: BuildReport;
  job: Job;
  /** The offline target's own plan, for when no device has made one. */
  form?: LaunchForm;
}

/** The PTX to read: with line information, once that has come. */
export const ptxOf = ({ linked, ptx }: Compilation) => (linked?.status === 'ok' ? linked.ptx : ptx);

export const sassOf = ({ sass }: Compilation) => (sass?.status === 'ok' ? sass.sass : undefined);

interface Assembly {
  /** The last that succeeded. */
  current?: Compilation;
  pinned?: Compilation;
  /** Why the newest offline build gave nothing. */
  failure?: Failure;
  /** The offline build is older than the session's. */
  behind: boolean;
  tools?: OfflineTargets;
  /** The kernel that the panels show, when the user chose one. */
  kernel?: string;
}

export const useAssembly = create<Assembly>(() => ({ behind: false }));

/** The compilation, if it is of the session's last build. */
export const upToDate = ({ current, behind, failure }: Assembly) => (behind || failure ? undefined : current);

export const useAssemblySettings = createSetting('nvidia', {
  offlineArch: 'sm_90',
  /** Even where the device is NVIDIA's. */
  preferOffline: false,
  raw: false,
  allKernels: false,
  diffLanguage: 'ptx' as AssemblyLanguage,
});

export const driverArchOf = (device?: Device) => device && traitsOf(device.info).nvidiaArch;

export const isOffline = ({ device }: Session, { preferOffline }: { preferOffline: boolean }) =>
  preferOffline || driverArchOf(device) === undefined;

export function useIsOffline(): boolean {
  const preferOffline = useAssemblySettings((settings) => settings.preferOffline);
  return useSession((session) => isOffline(session, { preferOffline }));
}

/** The compilation on screen is older than the text. */
export function useIsBehind(): boolean {
  const offline = useIsOffline();
  // The driver's PTX is the last build's. The offline build follows the last report.
  const isEdited = useIsStale(({ report, lastBuild }) => (offline ? report : lastBuild));
  return useAssembly(({ behind, failure }) => behind || failure !== undefined) || isEdited;
}

export function offlineArchOf(wanted: string, tools?: OfflineTargets): string {
  return !tools || tools.targets.includes(wanted) ? wanted : (tools.targets.at(-1) ?? wanted);
}

/** The launch that the user sees and edits, where there is one. */
export function useForm(compilation?: Compilation): LaunchForm | undefined {
  return useSession((session) => session.form) ?? compilation?.form;
}

/** The user's choice, or else the kernel that Run launches, or else the first. */
export function shownKernel({ build }: Compilation, chosen: string | undefined, form?: LaunchForm) {
  const named = (name?: string) => build.kernels.find((kernel) => kernel.name === name);
  return named(chosen) ?? named(launchedKernels(form)[0]) ?? build.kernels[0];
}

export function useKernel(compilation: Compilation) {
  const chosen = useAssembly((state) => state.kernel);
  return useSession(({ form }) => shownKernel(compilation, chosen, form ?? compilation.form));
}

export const chooseKernel = (kernel: string | undefined) => useAssembly.setState({ kernel });

export function pinCurrent(): void {
  const { current } = useAssembly.getState();
  useAssembly.setState({ pinned: current && { ...current, form: useSession.getState().form ?? current.form } });
}
