import * as z from 'zod/mini';
import type { Json, PadPath } from '../outcome';

export const padVersion = 1;

function described<T extends z.ZodMiniType>(description: string, schema: T): T {
  z.globalRegistry.add(schema, { description });
  return schema;
}

const optional = <T extends z.ZodMiniType>(description: string, schema: T) =>
  described(description, z.optional(schema));

export type PathRole = 'source' | 'folder' | 'binary' | 'data';

/** The schemas whose strings are paths, and what they name. */
export const pathRoles = new WeakMap<z.core.$ZodType, PathRole>();

function path(role: PathRole, schema = z.string()) {
  pathRoles.set(schema, role);
  return schema;
}

const number = z.union([z.number(), z.string()], 'expected a number, or an expression in a string');
const paths = (role: PathRole) => z.array(path(role, z.string().check(z.minLength(1))));
const sizes = z.array(number).check(z.minLength(1), z.maxLength(3));
const pair = z.tuple([number, number]);
const namePair = z.tuple([z.string(), z.string()]);
const value: z.ZodMiniType<Json> = z.json();

const dataForms = {
  fill: optional('One value for every element: a number, an array for a vector, an object for a struct.', value),
  values: optional('Every value, flat: one per lane, without padding.', z.array(number)),
  range: optional('[start, step]: counts up through the lanes.', pair),
  random: optional('[low, high]: uniform, high excluded.', pair),
  seed: optional('Picks the random data, which is the same on every device and in every release.', number),
  expr: optional("An expression over the element's index i and its x, y, z; x is the last dimension.", z.string()),
  file: optional('A .npy, .csv, .png or .bin file, relative to the pad.', path('data')),
};

const init = z.strictObject(dataForms);

const expect = z.strictObject({
  ...dataForms,
  buffer: optional("Another buffer's final contents.", z.string()),
  rtol: optional('A value passes within atol + rtol * abs(wanted).', number),
  atol: optional('A value passes within atol + rtol * abs(wanted).', number),
  ulp: optional('A value passes within this many units in the last place.', number),
});

const buffer = z.strictObject({
  type: optional("An OpenCL C type. Default: the argument's.", z.string()),
  access: optional('How kernels see the buffer; becomes its memory flags.', z.enum(['read', 'write', 'readWrite'])),
  shape: optional('Counts of elements, row-major, slowest first.', z.array(number).check(z.minLength(1))),
  init: optional('The data that every run starts from. Default: zeros.', init),
  expect: optional('The result that a run must give.', expect),
  scratch: optional(
    'true says that its final contents do not matter, so the tuner and comparisons skip it.',
    z.boolean(),
  ),
  image: optional('Makes the buffer an image.', z.strictObject({ order: z.string(), channelType: z.string() })),
});

const stepFields = {
  id: optional('A name for `after` to refer to.', z.string()),
  after: optional('Ids of earlier steps that must finish first.', z.array(z.string())),
  kernel: optional('The kernel to launch.', z.string()),
  global: optional('Work-items in each dimension. Guessed when left out.', sizes),
  local: optional('The work-group size. Left out, the driver picks it unless the kernel needs one.', sizes),
  offset: optional('The global offset.', sizes),
  args: optional(
    'Arguments by name or by position. One left out takes the buffer or var of its name, or is guessed.',
    z.union([z.record(z.string(), value), z.array(value)], 'expected an object by name, or an array by position'),
  ),
  bytes: optional('Bytes that the launch moves, for GB/s.', number),
  flops: optional('Floating-point operations in the launch, for FLOP/s.', number),
  timed: optional('false keeps a reference kernel out of timings.', z.boolean()),
  copy: optional('[from, to]: copies one buffer into another.', namePair),
  swap: optional('[a, b]: exchanges two buffers, for ping-pong.', namePair),
  repeat: optional('Runs `steps` this many times.', number),
  var: optional("Names the loop's counter, which starts at 0.", z.string()),
};

export type PadStep = z.infer<z.ZodMiniObject<typeof stepFields, z.core.$strict>> & { steps?: PadStep[] };

const step: z.ZodMiniType<PadStep> = z.strictObject({
  ...stepFields,
  steps: optional("The loop's body.", z.array(z.lazy(() => step))),
});

const tune = z.strictObject({
  space: optional(
    'Values to try. Each name overrides the var of that name, or else becomes a define.',
    z.record(z.string(), z.array(number).check(z.minLength(1))),
  ),
  where: optional('Conditions that a configuration must meet.', z.array(z.string())),
});

const launchFields = {
  vars: optional('Named numbers for expressions and scalar arguments.', z.record(z.string(), number)),
  buffers: optional('Device memory, by name.', z.record(z.string(), buffer)),
  steps: optional('What a run does: launches, copies, swaps and loops.', z.array(step)),
  tune: optional('What `clpad tune` searches.', tune),
  queue: optional('With out-of-order, only `after` orders the steps.', z.enum(['in-order', 'out-of-order'])),
};

const launch = z.strictObject({
  inherit: optional(
    'false keeps the top level out of this launch. Otherwise it fills in whatever is left out.',
    z.boolean(),
  ),
  ...launchFields,
});

export const padSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: described('The version of the pad format.', z.literal(padVersion)),
  sources: optional(
    'Kernel sources. Several are compiled separately, then linked.',
    paths('source').check(z.minLength(1)),
  ),
  binary: optional('A saved binary or PTX file, in place of sources.', path('binary')),
  builtFor: optional(
    'What a saved binary was built for.',
    z.strictObject({ platform: z.string(), device: z.string(), driver: z.string() }),
  ),
  savedLaunches: optional(
    'A digest of the launch settings that were saved with a binary, to tell whether they have been edited since.',
    z.string(),
  ),
  signatures: optional("A saved binary's kernels, which the binary itself does not describe.", z.array(value)),
  libraries: optional('Saved libraries to link with.', paths('binary')),
  prelude: optional('Files put in front of each source, in order.', paths('source')),
  includePaths: optional('Folders searched by #include.', paths('folder')),
  defines: optional('Macros. Numeric ones can be used in expressions.', z.record(z.string(), number)),
  options: optional('OpenCL build options.', z.string()),
  nvidia: optional(
    'Applied only where the device has them.',
    z.strictObject({
      maxRegisters: optional('The cap on registers per work-item.', number),
      optLevel: optional("ptxas's optimisation level, 0 to 4.", number),
    }),
  ),
  ...launchFields,
  launches: optional('Named alternatives to the default launch.', z.record(z.string(), launch)),
});

/** The keys that the object at a path may have. */
export function padKeysAt(at: PadPath): string[] {
  const unwrap = (schema?: z.core.$ZodType): z.core.$ZodType | undefined => {
    if (schema instanceof z.ZodMiniOptional) return unwrap(schema.def.innerType);
    return schema instanceof z.ZodMiniLazy ? schema.def.getter() : schema;
  };
  const found = at.reduce<z.core.$ZodType | undefined>((schema, key) => {
    if (schema instanceof z.ZodMiniObject) return unwrap(schema.shape[key]);
    if (schema instanceof z.ZodMiniRecord) return unwrap(schema.def.valueType);
    return schema instanceof z.ZodMiniArray ? unwrap(schema.def.element) : undefined;
  }, padSchema);
  return found instanceof z.ZodMiniObject ? Object.keys(found.shape).filter((key) => key !== '$schema') : [];
}

export type Pad = z.infer<typeof padSchema>;
export type PadLaunch = z.infer<typeof launch>;
export type PadBuffer = z.infer<typeof buffer>;
export type PadData = z.infer<typeof init>;
export type PadExpect = z.infer<typeof expect>;
export type PadNumber = z.infer<typeof number>;
