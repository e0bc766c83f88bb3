import type { BundledJob } from '../../../core/contract/job';
import type { Comparison } from '../../../core/data/results';
import { sum } from '../../../core/measure/statistics';
import { timedPart, timedSteps } from '../../../core/measure/timed-steps';
import { Refusal } from '../../../core/outcome';
import type { Plan } from '../../../core/plan/plan';
import type { StackOverflow } from '../../../core/run/private-memory';
import { verdictOf } from '../../../core/run/remarks';
import { lowThresholds } from '../data/helpers';
import { dispose, Owner } from '../../opencl/owned';
import { loadProject } from '../../common/program/project';
import { capOutput, takeOutput } from '../output';
import { findOverruns } from '../run/execute';
import { stackOverflowOf } from '../run/launch-facts';
import { DeviceBuffers } from '../run/device-buffers';
import type { OpenDevice } from '../open-device';
import { launchable, planLaunch, type Prepared } from '../prepare';
import { describeStep, resourcesOf } from './describe-trial';
import { LoadedReference, OutputWatch } from './outputs';
import { MemoryReader } from './peaks';
import type { Checked, Reference, SampleRequest, TrialFacts } from '../../common/protocol/measure';
import { Runs } from './runs';
import { SharedBuilds } from './shared-builds';

interface Trial {
  /** Every step, and only what the timed steps need. */
  whole: Runs;
  timed: Runs;
  stackOverflow?: StackOverflow;
  watch?: OutputWatch;
  owner: Owner;
}

/** A worker's trials. They share one set of buffers, so that none is favoured by where its memory lies. */
export class Rig implements Disposable {
  readonly deviceBuffers: DeviceBuffers;
  private readonly trials = new Map<number, Trial>();
  readonly builds: SharedBuilds;
  private readonly reference: LoadedReference;
  private evictor: MemoryReader | undefined;

  /** `asRun` borrows the buffers of ordinary runs. */
  constructor(
    readonly opened: OpenDevice,
    readonly asRun: boolean,
    spareBuilds = 1,
  ) {
    this.builds = new SharedBuilds(spareBuilds);
    this.deviceBuffers = asRun
      ? opened.deviceBuffers
      : new DeviceBuffers(opened.session, opened.session.type === 'GPU' ? lowThresholds : undefined);
    this.reference = new LoadedReference(this.deviceBuffers);
  }

  /** The compiler never hears of the defines in `launchOnly`, so changing them builds nothing. */
  async build(id: number, job: BundledJob, launchOnly: readonly string[] = []): Promise<TrialFacts> {
    const { opened } = this;
    const project = loadProject(job);
    const defines = Object.fromEntries(Object.entries(project.defines).filter(([name]) => !launchOnly.includes(name)));
    using owner = new Owner();
    const { built } = owner.own(await this.builds.lease(opened.builder.order({ ...project, defines }, true)));
    if (built.failure) throw Refusal.of(built.failure);
    return this.hold(id, { project, built, planned: await planLaunch(project, built, opened.session.traits) }, owner);
  }

  /** Takes over what `owner` holds, unless it refuses. */
  hold(id: number, prepared: Prepared, owner = new Owner()): TrialFacts {
    const { built, planned } = prepared;
    const plan = launchable(prepared);
    const timed = timedPart(plan);
    const steps = timedSteps(timed);
    const facts = steps.map((step) => describeStep(step, plan, built, this.asRun));
    this.drop([id]);
    this.trials.set(id, {
      whole: new Runs(plan, [], built, this.deviceBuffers),
      timed: new Runs(timed, steps, built, this.deviceBuffers),
      stackOverflow: stackOverflowOf(built, plan, this.opened.session),
      owner: owner.move(),
    });
    return {
      steps: facts,
      resources: resourcesOf(built, planned.form, facts),
      hasExpect: plan.buffers.some(({ expect }) => expect),
      bufferBytes: sum(plan.buffers.map(({ sizeBytes }) => sizeBytes)),
      workerBytes: process.resourceUsage().maxRSS * 1024,
    };
  }

  planOf(id: number): Plan {
    return this.trial(id).whole.plan;
  }

  stackOverflowOf(id: number): StackOverflow | undefined {
    return this.trial(id).stackOverflow;
  }

  async check(id: number, reference: Reference = []): Promise<Checked> {
    const { deviceBuffers } = this;
    const { whole } = this.trial(id);
    const { plan } = whole;
    using _output = discardOutput();
    await deviceBuffers.allocate(plan);
    await whole.fromScratch();
    const findings = [...plan.findings, ...(await findOverruns(plan, deviceBuffers))];
    const buffers: Record<string, { shape: number[]; comparison: Comparison }> = {};
    for (const { name, shape, expect } of plan.buffers) {
      if (!expect) continue;
      const wanted = await deviceBuffers.view(name, 'expected');
      buffers[name] = {
        shape,
        comparison: await deviceBuffers.ops.compare(deviceBuffers.get(name).current, wanted, expect.tolerance),
      };
    }
    const differences = await this.reference.compare(plan, reference);
    // A stray write may have reached the pristine data or the reference.
    if (findings.length > 0) {
      dispose(this.reference);
      await deviceBuffers.allocate({ ...plan, buffers: [] });
    }
    const expected = Object.entries(buffers).map(([name, { comparison }]) => [name, comparison.tolerance]);
    return { verdict: verdictOf({ findings, buffers }), expected: Object.fromEntries(expected), differences };
  }

  async sample(id: number, { count, forMs, coldCache, watchOutputs }: SampleRequest) {
    const { deviceBuffers } = this;
    const trial = this.trial(id);
    using _output = discardOutput();
    await deviceBuffers.allocate(trial.timed.plan);
    const evictor = coldCache ? (this.evictor ??= await MemoryReader.forEviction(deviceBuffers.session)) : undefined;
    const runsNs = await trial.timed.sample(count, forMs, evictor);
    if (watchOutputs) trial.watch ??= trial.owner.own(new OutputWatch(trial.timed.plan, deviceBuffers));
    return { runsNs, remarks: await trial.watch?.look() };
  }

  drop(ids: Iterable<number>): void {
    for (const id of ids) {
      dispose(this.trials.get(id)?.owner);
      this.trials.delete(id);
    }
  }

  [Symbol.dispose](): void {
    this.drop(this.trials.keys());
    dispose(this.evictor, this.reference, this.asRun ? undefined : this.deviceBuffers, this.builds);
  }

  private trial(id: number): Trial {
    const trial = this.trials.get(id);
    if (!trial) throw new Error(`Trial ${id} is not held`);
    return trial;
  }
}

/** What thousands of runs print is of no use to anyone. */
function discardOutput(): Disposable {
  const owner = new Owner();
  owner.own(capOutput());
  owner.own({ [Symbol.dispose]: takeOutput });
  return owner;
}
