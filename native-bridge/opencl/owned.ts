import { type CallName, type Handle, tryCall } from './api';

let liveCount = 0;

export const liveHandles = () => liveCount;

/** The one owner of a driver's object. */
export abstract class Owned<Kind extends string> implements Disposable {
  private held: Handle<Kind> | undefined;

  protected constructor(
    handle: Handle<Kind>,
    private readonly releaseCall: CallName,
  ) {
    this.held = handle;
    liveCount++;
  }

  get handle(): Handle<Kind> {
    if (this.held === undefined) throw new Error(`${this.constructor.name} used after ${this.releaseCall}`);
    return this.held;
  }

  [Symbol.dispose](): void {
    if (this.held === undefined) return;
    // A release fails only on a lost context, whose own error is the one to report.
    tryCall(this.releaseCall, this.held);
    this.held = undefined;
    liveCount--;
  }
}

export function dispose(...objects: (Disposable | undefined)[]): void {
  for (const object of objects) object?.[Symbol.dispose]();
}

/** Owns any number of objects, and releases the newest first. */
export class Owner implements Disposable {
  private objects: Disposable[] = [];

  own<T extends Disposable>(object: T): T {
    this.objects.push(object);
    return object;
  }

  /** Hands everything to a new owner, once a construction that might have failed half-way is complete. */
  move(): Owner {
    const next = new Owner();
    next.objects = this.objects.splice(0);
    return next;
  }

  [Symbol.dispose](): void {
    for (const object of this.objects.splice(0).reverse()) dispose(object);
  }
}
