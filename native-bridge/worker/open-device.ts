import type { BundledJob } from '../../core/contract/job';
import type { Reached } from '../common/protocol/task';
import type { Context } from '../opencl/context';
import { dispose } from '../opencl/owned';
import { DeviceSession } from '../opencl/session';
import { type Asked, Builder } from './build/builder';
import { WatchMapBuffers } from './debug/watch-map';
import { prepare, type Prepared } from './prepare';
import { Recorder } from './record/recorder';
import { DeviceBuffers } from './run/device-buffers';

/** One device, with what is kept on it between jobs. */
export class OpenDevice implements Disposable {
  readonly session: DeviceSession;
  readonly builder: Builder;
  readonly deviceBuffers: DeviceBuffers;
  readonly recorder: Recorder;
  readonly watchMap: WatchMapBuffers;

  constructor(context: Context) {
    this.session = new DeviceSession(context.device, context);
    this.builder = new Builder(this.session);
    this.deviceBuffers = new DeviceBuffers(this.session);
    this.recorder = new Recorder(this.session, this.builder, this.deviceBuffers);
    this.watchMap = new WatchMapBuffers(this.deviceBuffers);
  }

  prepare(job: BundledJob, asked: Asked, tell?: (reached: Reached) => void): Promise<Prepared> {
    const { builder, session } = this;
    return prepare(
      job,
      { traits: session.traits, build: async (project) => builder.build(builder.order(project, asked)) },
      tell,
    );
  }

  /** The same device, recording into other buffers than the last run's. It owns only its recorder. */
  withBuffers(deviceBuffers: DeviceBuffers): OpenDevice {
    const { session, builder } = this;
    const recorder = new Recorder(session, builder, deviceBuffers);
    return {
      session,
      builder,
      deviceBuffers,
      recorder,
      watchMap: this.watchMap,
      prepare: this.prepare.bind(this),
      withBuffers: this.withBuffers.bind(this),
      [Symbol.dispose]: () => dispose(recorder),
    };
  }

  [Symbol.dispose](): void {
    dispose(this.watchMap, this.recorder, this.deviceBuffers, this.builder, this.session);
  }
}
