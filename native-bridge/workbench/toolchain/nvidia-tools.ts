import { join, resolve } from 'node:path';
import { overtaken } from '../../../core/cancellation';
import type { Api } from '../../../core/contract/call';
import { defaultTimeoutSeconds, type Job } from '../../../core/contract/job';
import type { nvidiaCalls, OfflineReport } from '../../../core/contract/nvidia';
import { settingsOfBuild } from '../../../core/nvidia/assembler';
import { attempt, type Failure, failureOf, Refusal } from '../../../core/outcome';
import { fileName } from '../../../core/pad/names';
import { saveFile } from '../../common/files/save';
import { timeoutFailure } from '../supervisor/faults';
import { timeoutOf, type WorkbenchHost } from '../host';
import { cubinOf, disassemble } from './assemble';
import { fetchCudaTools } from './fetch-tools';
import type { OfflineCompiler } from './offline';
import { sweepPoint, timeCap } from './sweep';
import { Toolchain } from './toolchain';

const fetchTimeoutSeconds = 1800;

export function createNvidiaTools(host: WorkbenchHost): Api<typeof nvidiaCalls> {
  const fetchedFolder = join(host.dataDir, 'tools/cuda/bin');
  const tools = new Toolchain(host.distDir, [resolve(host.distDir, '../.tools/cuda/bin'), fetchedFolder]);
  const newest = new Map<string, AbortController>();
  let offline: Promise<OfflineCompiler> | undefined;

  /** Work that ends at Stop, at the time limit, and when newer work of its `kind` begins. */
  async function supervised<T>(
    seconds: number,
    kind: string | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | Failure> {
    const controller = new AbortController();
    const end = (failure: Failure) => controller.abort(Refusal.of(failure));
    if (kind) {
      newest.get(kind)?.abort(Refusal.of(overtaken));
      newest.set(kind, controller);
    }
    const { stopSignal } = host;
    const onStop = () => end(stopSignal.reason as Failure);
    stopSignal.addEventListener('abort', onStop);
    const timer = setTimeout(end, Math.min(seconds * 1000, 2 ** 31 - 1), timeoutFailure('build', seconds));
    try {
      return await work(controller.signal);
    } catch (error) {
      return failureOf(error);
    } finally {
      clearTimeout(timer);
      stopSignal.removeEventListener('abort', onStop);
      // Ends a tool that was started beside one that failed.
      end(overtaken);
    }
  }

  const buildOffline = (job: Job, arch: string, kind?: string): Promise<OfflineReport> =>
    supervised(timeoutOf(job), kind, async (signal) => {
      offline ??= import('./offline').then(({ OfflineCompiler }) => new OfflineCompiler(tools));
      return (await offline).build(job, arch, signal);
    });

  /** Outside the lane, so that an edit made meanwhile cannot cancel it. */
  const buildAside = (job: Job): Promise<OfflineReport> =>
    host.withDevice(job, (device) =>
      host.perform(host.pool.aside(device), device, job, (api, task) => api.build(task)),
    );

  return {
    async offlineTargets() {
      const ask = (work: (signal: AbortSignal) => Promise<string[]>) =>
        supervised(defaultTimeoutSeconds, undefined, work);
      const answers = await Promise.all([
        ask((signal) => tools.targets('ptxas', signal)),
        ask(async (signal) => [...(await tools.targets('clang', signal)), tools.path('libclc')]),
      ]);
      const targets = Array.isArray(answers[0]) ? answers[0].filter((name) => /\d$/.test(name)) : [];
      return { targets, missing: answers.flatMap((answer) => (Array.isArray(answer) ? [] : [answer])) };
    },

    fetchCudaTools: () =>
      supervised(fetchTimeoutSeconds, 'fetch', (signal) => attempt(() => fetchCudaTools(fetchedFolder, signal))),

    async cancelAnalysis() {
      for (const kind of ['build', 'disassemble']) newest.get(kind)?.abort(Refusal.of(overtaken));
    },

    buildOffline: ({ job, arch }) => buildOffline(job, arch, 'build'),

    linkPtx: ({ job }) => host.linePtx(job),

    disassemble: ({ ptx, timeoutSeconds = defaultTimeoutSeconds, ...settings }) =>
      supervised(timeoutSeconds, 'disassemble', (signal) =>
        attempt(async () => ({ sass: await disassemble(tools, ptx, settings, signal) })),
      ),

    async saveAssembly({ job, arch, format, lineInfo, path }) {
      const { linkedPtx, ...report } = await (arch ? buildOffline(job, arch) : buildAside({ ...job, explicit: true }));
      const { build, files, device } = report;
      if (report.status !== 'ok' || !build || !files) return report;
      const outcome = await supervised(timeoutOf(job), undefined, async (signal) => {
        if (!build.nvidia)
          throw new Refusal(`${device?.name} is not an NVIDIA GPU. Choose one, or an offline target (--target sm_90).`);
        const target = resolve(path);
        if (Object.values(files).flat().includes(target))
          throw new Refusal(`Saving to ${fileName(target)} would replace a file of the program. Choose another name.`);

        const linked = lineInfo && linkedPtx === undefined ? await host.linePtx(job) : undefined;
        if (linked && linked.status !== 'ok') return linked;
        const ptx = (lineInfo && (linkedPtx ?? linked?.ptx)) || build.nvidia.ptx;
        const settings = settingsOfBuild(build.nvidia.arch, build);
        const contents =
          format === 'ptx' ? ptx : await (format === 'cubin' ? cubinOf : disassemble)(tools, ptx, settings, signal);
        await saveFile(target, contents);
        return { saved: { path: target, format, sizeBytes: Buffer.byteLength(contents) } };
      });
      return { ...report, ...outcome };
    },

    async tryRegisterCap({ job, arch, kernel, cap }) {
      const capped = cap === undefined ? job : { ...job, overrides: { ...job.overrides, maxRegisters: cap } };
      return {
        cap,
        ...(arch ? sweepPoint(await buildOffline(capped, arch), kernel) : await timeCap(host, capped, kernel)),
      };
    },
  };
}
