import { imageFormat } from '../data/image';
import type { Scope } from '../expr/evaluate';
import { type PadPath, Refusal } from '../outcome';
import type { PadBuffer, PadData } from '../pad/schema';
import { type ClType, elementCount, numericType, parseNumericType, type ScalarName } from '../types/cl-type';
import type { ImageKind, KernelArg, KernelInfo } from '../types/signature';
import { type DataFileShape, formatForFile, shapeAs, shapeFromFile, shapeFromLanes } from './file-shape';
import type { ArgGuess, Guesser } from './guess';
import type { PlannedBuffer } from './plan';
import { padFix, reading, refuseAt } from './refuse';
import { wholeNumbers } from './scope';
import type { Selection } from './select';

export type MemoryArg = Extract<KernelArg, { kind: 'buffer' | 'image' }>;
type PointerArg = Extract<KernelArg, { kind: 'buffer' }>;

const imageRanks: Record<ImageKind, number> = {
  image1d_t: 1,
  image1d_array_t: 2,
  image2d_t: 2,
  image2d_array_t: 3,
  image3d_t: 3,
};

/** A buffer whose type and shape are settled. */
export interface SettledBuffer extends Pick<PlannedBuffer, 'name' | 'type' | 'shape' | 'image' | 'shapeGuessed'> {
  path: PadPath;
  declared?: PadBuffer;
  /** Only for a buffer that the pad does not declare. */
  guessedInit?: PadData;
  /** The pad's notation for a type that nothing implies. */
  guessedType?: string;
  /** A kernel takes it as bytes, and casts them to its type. */
  isCast?: boolean;
}

export const describeBuffer = ({ name, type, shape }: SettledBuffer) => `${name} (${type.name} × ${shape.join(' × ')})`;

/** Settles each buffer's type and shape, from the pad, its data, the arguments it meets, and guesses, in that order. */
export class BufferTable {
  readonly settled = new Map<string, SettledBuffer>();
  /** Buffers that a copy, a swap or an `expect` makes alike. */
  private readonly partners = new Map<string, string[]>();
  private readonly namedTypes = new Map<string, ClType>();

  constructor(
    private readonly selection: Selection,
    private readonly kernels: readonly KernelInfo[],
    private readonly guesser: Pick<Guesser, 'casts'>,
    private readonly scope: Scope,
    private readonly describeFile: (relative: string, type?: ClType) => DataFileShape,
  ) {
    for (const arg of kernels.flatMap((kernel) => kernel.args)) {
      const type = arg.kind === 'value' ? arg.valueType : 'element' in arg ? arg.element : undefined;
      if (type) this.namedTypes.set(type.name, type).set(arg.type.replace(/\s*\*$/, ''), type);
    }
  }

  get names(): string[] {
    return [...new Set([...this.selection.buffers.keys(), ...this.settled.keys()])];
  }

  has(name: string): boolean {
    return this.selection.buffers.has(name) || this.settled.has(name) || this.partners.has(name);
  }

  pair(a: string, b: string): void {
    this.partners.set(a, [...(this.partners.get(a) ?? []), b]).set(b, [...(this.partners.get(b) ?? []), a]);
  }

  pathOf(name: string): PadPath {
    return this.selection.buffers.get(name)?.path ?? [...this.selection.home, 'buffers', name];
  }

  /** The shape as an argument sees it, when that needs no guess. */
  knownShape(name: string, arg: MemoryArg): number[] | undefined {
    if (arg.kind === 'image') return this.shapeOf(name, undefined, imageRanks[arg.imageKind]);
    const type = this.typeOf(name) ?? this.unstatedType(name, arg) ?? arg.element ?? numericType('float');
    const shape = this.shapeOf(name, type);
    return shape && shapeAs(shape, type, arg.element ?? numericType('float'), Math.floor);
  }

  /** The scalar types to which the kernel casts an argument that points to bytes. */
  castsOf(arg: PointerArg): ScalarName[] {
    const kernel = this.kernels.find(({ args }) => args.includes(arg));
    return kernel ? this.guesser.casts(kernel, arg) : [];
  }

  bind(name: string, arg: MemoryArg, guess: () => ArgGuess | undefined): SettledBuffer {
    const buffer = this.settled.get(name) ?? this.settle(name, arg, guess);
    const wanted = arg.kind === 'image' ? arg.imageKind : undefined;
    if (buffer.image?.kind === wanted) return buffer;
    const [is, needs] = [buffer.image?.kind, wanted].map((kind) => (kind ? `an ${kind}` : 'a plain buffer'));
    throw new Refusal(`${name} is ${is}, and the argument ${arg.name} needs ${needs}. Give it a buffer of its own.`);
  }

  /** Enlarges a guessed buffer, and those that take after it. */
  grow(name: string, shape: number[]): void {
    const buffer = this.settled.get(name);
    if (!buffer?.shapeGuessed || elementCount(shape) <= elementCount(buffer.shape)) return;
    buffer.shape = shape;
    for (const partner of this.partners.get(name) ?? []) this.grow(partner, shape);
  }

  /** For a buffer that no kernel takes. Undefined when nothing says what it holds. */
  settleAlone(name: string): SettledBuffer | undefined {
    if (this.settled.has(name)) return this.settled.get(name);
    const declared = this.declared(name);
    const partner = this.partners
      .get(name)
      ?.map((other) => this.settled.get(other))
      .find(Boolean);
    const scalar = declared?.init?.file === undefined || declared.type ? undefined : this.fileOf(name)?.scalar;
    const type = this.typeOf(name) ?? partner?.type ?? (scalar && numericType(scalar));
    const shape = type && this.shapeOf(name, type);
    if (!type || !shape) return undefined;
    const image = declared?.image && partner?.image && { ...partner.image, ...declared.image };
    return this.keep({ name, type, shape, image, shapeGuessed: this.takesAfterGuess(name) });
  }

  private settle(name: string, arg: MemoryArg, guess: () => ArgGuess | undefined): SettledBuffer {
    const declared = this.declared(name);
    const guessed = () => {
      const found = guess();
      if (found?.kind !== 'buffer') throw new Error(`No buffer was guessed for ${arg.name}`);
      return found;
    };
    const guessedInit = declared ? undefined : guessed().init;
    if (arg.kind === 'image') {
      const rank = imageRanks[arg.imageKind];
      const fallback = declared?.image ?? guessed().image ?? { order: 'RGBA', channelType: 'FLOAT' };
      const file = declared?.image ? undefined : this.fileOf(name);
      const format = file ? formatForFile(fallback, file, rank) : fallback;
      const type = reading([...this.pathOf(name), 'image'], () => imageFormat(format).pixel);
      const known = this.shapeOf(name, type, rank);
      if (known && known.length !== rank) {
        throw refuseAt(
          [...this.pathOf(name), 'shape'],
          `${name} is an ${arg.imageKind}, so its shape needs ${rank} extents, not ${known.length}.`,
        );
      }
      const image = { kind: arg.imageKind, ...format };
      return this.keep({
        name,
        type,
        image,
        guessedInit,
        shape: known ?? guessed().shape,
        shapeGuessed: !known || this.takesAfterGuess(name),
      });
    }
    if (declared?.image) {
      const path = [...this.pathOf(name), 'image'];
      throw refuseAt(
        path,
        `${name} is declared an image, and the argument ${arg.name} is a pointer.`,
        padFix('Make it a plain buffer', path),
      );
    }
    const stated = this.typeOf(name);
    const unstated = stated ? undefined : this.unstatedType(name, arg);
    const type = stated ?? unstated ?? arg.element ?? parseNumericType(guessed().type ?? '') ?? numericType('float');
    const isCast = !!unstated && !!arg.element;
    const known = this.shapeOf(name, type);
    return this.keep({
      name,
      type,
      shape: known ?? shapeAs(guessed().shape, arg.element ?? numericType('float'), type, Math.ceil),
      guessedInit: isCast && guessedInit ? guessed().castInit : guessedInit,
      guessedType: unstated || !(stated ?? arg.element) ? type.name : undefined,
      isCast,
      shapeGuessed: !known || this.takesAfterGuess(name),
    });
  }

  /** The type for a pointer that does not say what it points to: `void`, or bytes that the kernel casts. */
  private unstatedType(name: string, arg: PointerArg): ClType | undefined {
    const casts = this.castsOf(arg);
    if (arg.element && casts.length === 0) return undefined;
    const fileScalar = this.fileOf(name, casts[0] && numericType(casts[0]))?.scalar;
    const fileType = fileScalar && numericType(fileScalar);
    if (!arg.element) return fileType;
    const castType = casts.length === 1 && casts[0] ? numericType(casts[0]) : undefined;
    if (fileType) return fileType.sizeBytes > 1 ? (castType ?? fileType) : undefined;
    // A shape or numbers that the pad gives count the argument's own elements, and so does a buffer that it is paired with.
    const { shape, init, expect } = this.declared(name) ?? {};
    const isRaw = this.fileOf(name, castType)?.shape.length === 0;
    const countsBytes = shape ?? expect?.values ?? (init?.file === undefined ? init : undefined);
    return countsBytes || isRaw || this.partners.has(name) ? undefined : castType;
  }

  private takesAfterGuess(name: string): boolean {
    if (this.declared(name)?.shape ?? this.sizedData(name)) return false;
    return this.partners.get(name)?.some((other) => this.settled.get(other)?.shapeGuessed) ?? false;
  }

  private keep(parts: Omit<SettledBuffer, 'path' | 'declared'>): SettledBuffer {
    const buffer = { ...parts, path: this.pathOf(parts.name), declared: this.declared(parts.name) };
    this.settled.set(buffer.name, buffer);
    return buffer;
  }

  private declared(name: string): PadBuffer | undefined {
    return this.selection.buffers.get(name)?.value;
  }

  private typeOf(name: string): ClType | undefined {
    const spelled = this.declared(name)?.type;
    if (this.settled.has(name) || spelled === undefined) return this.settled.get(name)?.type;
    const type = parseNumericType(spelled) ?? this.namedTypes.get(spelled.trim());
    if (type) return type;
    throw refuseAt(
      [...this.pathOf(name), 'type'],
      `The type "${spelled}" of ${name} is unknown. Use a scalar or vector type such as float or uint4, or a type that a kernel takes.`,
    );
  }

  /** The data that can tell a buffer's size. */
  private sizedData(name: string): { data: PadData; path: PadPath } | undefined {
    const declared = this.declared(name);
    const key = (['init', 'expect'] as const).find((part) => declared?.[part]?.values ?? declared?.[part]?.file);
    const data = key && declared?.[key];
    return data && { data, path: [...this.pathOf(name), key] };
  }

  private fileOf(name: string, type?: ClType): DataFileShape | undefined {
    const { data: { file } = {}, path = [] } = this.sizedData(name) ?? {};
    return file === undefined ? undefined : reading([...path, 'file'], () => this.describeFile(file, type));
  }

  private shapeOf(name: string, type: ClType | undefined, imageRank?: number): number[] | undefined {
    const ownShape = (buffer: string) => {
      const written = this.declared(buffer)?.shape;
      return (
        this.settled.get(buffer)?.shape ??
        (written && wholeNumbers(written, [...this.pathOf(buffer), 'shape'], this.scope, 1))
      );
    };
    const shapeOf = (buffer: string, its?: ClType) => ownShape(buffer) ?? this.shapeOfData(buffer, its, imageRank);
    const partnerShape = (other: string) => shapeOf(other, type && (this.typeOf(other) ?? type));
    return shapeOf(name, type) ?? this.partners.get(name)?.map(partnerShape).find(Boolean);
  }

  private shapeOfData(name: string, type: ClType | undefined, imageRank?: number): number[] | undefined {
    const sized = this.sizedData(name);
    const file = this.fileOf(name, type);
    if (imageRank) return file && file.shape.length >= imageRank ? file.shape.slice(0, imageRank) : undefined;
    if (!sized || !type) return undefined;
    return reading(sized.path, () => {
      const shape = file ? shapeFromFile(file, type) : shapeFromLanes([sized.data.values?.length ?? 0], type);
      if (elementCount(shape) === 0) throw new Refusal('there are no values in it. A buffer needs at least one.');
      return shape;
    });
  }
}
