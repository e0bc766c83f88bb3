// What a result is for. It is current exactly while the session's present subject is the same.

/** The program's files at one moment. */
export interface BundleName {
  /** Names them by content. Unknown between an edit and the first answer that follows it. */
  id?: string;
  /** Grows with each edit. It tells which moment an answer speaks of, and stands in for an id that has not come. */
  revision: number;
}

export interface Present {
  file?: string;
  bundle: BundleName;
  launch: string;
  device: string;
}

export type Aspect = keyof Present;

/** An aspect that is left out does not matter: a device's peaks hold for any program. */
export type Subject = Partial<Present>;

export type Held<Result> = Result & { subject: Subject };

export const neverCurrent: Subject = { bundle: { revision: -1 } };

export const everyAspect: readonly Aspect[] = ['file', 'bundle', 'launch', 'device'];

export const narrowed = (subject: Subject, aspects: readonly Aspect[]): Subject =>
  Object.fromEntries(aspects.map((aspect) => [aspect, subject[aspect]]));

/** `stale` is for other text of what is on show. `other` is for another program, launch or device. */
export type Standing = 'current' | 'stale' | 'other';

export function standingOf({ file, bundle, launch, device }: Subject, present: Present): Standing {
  const differs = (held?: string, now?: string) => held !== undefined && held !== now;
  if (differs(file, present.file) || differs(launch, present.launch) || differs(device, present.device)) return 'other';
  if (!bundle) return 'current';
  const isSame =
    bundle.id === undefined ? bundle.revision === present.bundle.revision : bundle.id === present.bundle.id;
  return isSame ? 'current' : 'stale';
}

/** The part of any answer that says which files it came from. */
export interface Answer {
  status?: string;
  bundleId?: string;
}

/** Files that could not be read have no id. They get one that nothing else has, so that their failure is current alone. */
export function bundleOfAnswer({ status = 'ok', bundleId }: Answer, asked: BundleName): BundleName {
  if (bundleId !== undefined) return { ...asked, id: bundleId };
  return status === 'ok' || status === 'cancelled' ? asked : { ...asked, id: `unread:${asked.revision}` };
}
