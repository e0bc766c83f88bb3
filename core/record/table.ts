// What the numbers in a recorded kernel stand for.
import type { Position } from '../outcome';
import type { Declaration, Expression } from '../source/ast';

export type Space = 'private' | 'global' | 'local' | 'constant';
export type Operation = 'read' | 'write' | 'atomic';

/** A place in the source that a recorded kernel can speak of. */
export interface Site {
  kind: 'access' | 'barrier' | 'branch' | 'end' | (string & {});
  position: Position;
  end: Position;
  /** For an access. `x[i] += 1` has two sites. */
  access?: {
    operation: Operation;
    /** As the pointer's type has it. Missing for a generic or a private pointer. */
    space?: Space;
    node: Expression;
    /** The built-in that makes it. */
    builtIn?: string;
    /** The alignment of the bytes that it uses. Missing where it cannot be told. */
    unitBytes?: number;
    /** The lanes of the vector that it is made on. */
    width?: number;
    /** It uses only some lanes of a vector. */
    usesLanes?: boolean;
    /** The indices that are tested against their arrays' lengths, each with the text before it. */
    indices?: { before: string; length?: number }[];
  };
}

/** Memory that a pointer can lead into: a kernel's argument, or a variable. */
export interface RecordedObject {
  name: string;
  space: Space;
  /** Its size and its buffer come from each launch. */
  argument?: { kernel: string; index: number };
  sizeBytes?: number;
  /** The size of an element that is no array, and of its smallest number. */
  elementBytes?: number;
  laneBytes?: number;
  /** Such as `.rows[2]`, for a byte of an element that is a struct. */
  fieldAt?(this: void, offsetBytes: number, namesLane: boolean): string;
  /** Of an array, outermost first. */
  lengths: number[];
  /** For a `local` variable. */
  kernel?: string;
}

/** The recorder cannot say what this code does. `what` fits "CLPad cannot follow …". */
export class NotFollowed extends Error {
  constructor(
    readonly what: string,
    readonly position?: Position,
  ) {
    super(`CLPad cannot follow ${what}.`);
  }
}

const mostObjects = 2 ** 16;

/** Numbers a program's sites and objects as they are met. Number 0 of each stands for none. */
export class SiteTable {
  readonly sites: (Site | undefined)[] = [undefined];
  readonly objects: (RecordedObject | undefined)[] = [undefined];
  /** The parts of `record.cl` that the program needs. */
  readonly needs = { looksUp: false, copies: false, images: false, subGroups: false };
  private readonly numbers = new Map<Declaration | Expression | string, number>();

  addSite(site: Site): number {
    return this.sites.push(site) - 1;
  }

  /** Missing for a variable that no pointer leads into. */
  numberOf(variable: Declaration): number | undefined {
    return this.numbers.get(variable);
  }

  objectNumber(key: Declaration | Expression | string, describe: () => RecordedObject): number {
    const number = this.numbers.get(key) ?? this.objects.push(describe()) - 1;
    if (number >= mostObjects) throw new NotFollowed(`a program with over ${mostObjects} arrays`);
    this.numbers.set(key, number);
    return number;
  }
}
