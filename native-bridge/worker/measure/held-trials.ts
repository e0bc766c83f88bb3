import type { BundledJob } from '../../../core/contract/job';
import type { Comparison } from '../../../core/data/results';
import { clockNoteOf } from '../../../core/measure/clock';
import { withSeeds } from '../../../core/measure/seeds';
import { sum } from '../../../core/measure/statistics';
import { timedPart, timedSteps } from '../../../core/measure/timed-steps';
import { Refusal } from '../../../core/outcome';
import { findingsOfRun, type Plan } from '../../../core/plan/plan';
import { NotFollowed } from '../../../core/record/table';
import type { StackOverflow } from '../../../core/run/private-memory';
import { verdictOf } from '../../../core/run/remarks';
import type { Finding } from '../../../core/run/report';
import type { Inspection } from '../../../core/tune/executor';
import { checkPlan, recordForCheck } from '../check/on-device';
import { lowThresholds } from '../data/helpers';
import { dispose, Owner } from '../../opencl/owned';
import { loadProject } from '../../common/program/project';
import { discardOutput } from '../output';
import { findOverruns } from '../run/execute';
import { stackOverflowOf } from '../run/launch-facts';
import { DeviceBuffers } from '../run/device-buffers';
import type { OpenDevice } from '../open-device';
import { launchable, planLaunch, type Prepared } from '../prepare';
import { describeStep, identityOf, resourcesOf } from './describe-trial';
import { evidenceOf } from './evidence';
import { OutputWatch } from './output-watch';
import { LoadedReference, saveReference } from './reference';
import { MemoryReader } from './peaks';
import type { Checked, Reference, SampleRequest, SaveRequest, Seeds, TrialFacts } from '../../common/protocol/measure';
import { Runs } from './runs';
import { SharedBuilds } from './shared-builds';
import { measureTerms } from './terms';

interface HeldTrial {
  prepared: Prepared;
  /** Every step, and only what the timed steps need. */
  whole: Runs;
  timed: Runs;
  stackOverflow?: StackOverflow;
  watch?: OutputWatch;
  owner: Owner;
}

/** A worker's trials. They share one set of buffers, so that none is favoured by where its memory lies. */
export class HeldTrials implements Disposable {
  readonly deviceBuffers: DeviceBuffers;
  private readonly trials = new Map<number, HeldTrial>();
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
    const { built } = owner.own(await this.builds.lease(opened.builder.order({ ...project, defines }, 'run')));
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
      prepared,
      whole: new Runs(plan, [], built, this.deviceBuffers),
      timed: new Runs(timed, steps, built, this.deviceBuffers),
      stackOverflow: stackOverflowOf(built, plan, this.opened.session),
      owner: owner.move(),
    });
    return {
      steps: facts,
      resources: resourcesOf(built, planned.form, facts),
      bufferBytes: sum(plan.buffers.map(({ sizeBytes }) => sizeBytes)),
      clockNote: clockNoteOf(this.opened.session.clock.source),
      workerBytes: process.resourceUsage().maxRSS * 1024,
    };
  }

  stackOverflowOf(id: number): StackOverflow | undefined {
    return this.trial(id).stackOverflow;
  }

  identify(id: number): string {
    return identityOf(this.trial(id).prepared, this.opened.session.traits);
  }

  async check(id: number, reference?: Reference): Promise<Checked> {
    return this.checkRun(this.runsOf(id, reference?.seeds), reference?.seeds, reference);
  }

  /** Check, on what is timed and at these sizes alone. A reference kernel could take longer than the whole tune. */
  async inspect(id: number): Promise<Inspection> {
    const { prepared, timed } = this.trial(id);
    using opened = this.opened.withBuffers(this.deviceBuffers);
    try {
      const recording = await recordForCheck(prepared, opened, timed.plan);
      return { findings: (await checkPlan(recording, opened, timed.plan)).findings };
    } catch (error) {
      if (!(error instanceof NotFollowed)) throw error;
      throw new Refusal(error.message, { status: 'incomplete', ...error.position });
    }
  }

  async saveOutputs(id: number, request: SaveRequest) {
    const { deviceBuffers } = this;
    const runs = this.runsOf(id, request.seeds);
    const checked = await this.checkRun(runs, request.seeds);
    const { status } = checked.verdict;
    if (status === 'findings' || (request.forTuning && status !== 'ok')) return checked;
    const evidence = request.forTuning
      ? await evidenceOf(runs.plan, this.trial(id).prepared.built.model, deviceBuffers)
      : undefined;
    return { ...checked, evidence, reference: await saveReference(runs.plan, deviceBuffers, request) };
  }

  measureTerms(id: number, reference: Reference): Promise<Reference> {
    const { deviceBuffers } = this;
    return measureTerms(this.runsOf(id, reference.seeds).plan, deviceBuffers, reference, async (plan) => {
      using _output = discardOutput();
      await deviceBuffers.allocate(plan);
      await new Runs(plan, [], this.trial(id).prepared.built, deviceBuffers).fromScratch();
      const [overrun] = await this.takeOverruns(plan);
      if (overrun) throw new Refusal(overrun.message, { status: 'findings' });
    });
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

  /** Every step, on the pad's own data or on seeded data. */
  private runsOf(id: number, seeds: Seeds = []): Runs {
    const { whole, prepared } = this.trial(id);
    return seeds.length === 0 ? whole : new Runs(withSeeds(whole.plan, seeds), [], prepared.built, this.deviceBuffers);
  }

  /** The pad's `expect` describes its own data only, so a seeded run is not held to it. */
  private async checkRun(runs: Runs, seeds: Seeds = [], reference?: Reference): Promise<Checked> {
    const { deviceBuffers } = this;
    const { plan } = runs;
    using _output = discardOutput();
    await deviceBuffers.allocate(plan);
    await runs.fromScratch();
    const buffers: Record<string, { shape: number[]; comparison: Comparison }> = {};
    for (const { name, shape, expect } of plan.buffers) {
      if (!expect || seeds.length > 0) continue;
      const wanted = await deviceBuffers.view(name, 'expected');
      buffers[name] = {
        shape,
        comparison: await deviceBuffers.ops.compare(deviceBuffers.get(name).current, wanted, expect.tolerance),
      };
    }
    const differences = reference ? await this.reference.compare(plan, reference) : [];
    const findings = [...findingsOfRun(plan), ...(await this.takeOverruns(plan))];
    const expected = Object.entries(buffers).map(([name, { comparison }]) => [name, comparison.tolerance]);
    return { verdict: verdictOf({ findings, buffers }), expected: Object.fromEntries(expected), differences };
  }

  /** A stray write may have reached the pristine data or the reference, so after one they are all made again. */
  private async takeOverruns(plan: Plan): Promise<Finding[]> {
    const overruns = await findOverruns(plan, this.deviceBuffers);
    if (overruns.length > 0) {
      dispose(this.reference);
      await this.deviceBuffers.allocate({ ...plan, buffers: [] });
    }
    return overruns;
  }

  private trial(id: number): HeldTrial {
    const trial = this.trials.get(id);
    if (!trial) throw new Error(`HeldTrial ${id} is not held`);
    return trial;
  }
}
