// What every recorded kernel has: it knows which object each pointer came from, and leaves out stray accesses.
// A question's file defines clpad_state, includes this one, and then defines clpad_touch and clpad_synced.
// core/record/layout.ts mirrors the tables and the constants.

#define CLPAD_INLINE static inline __attribute__((always_inline))
// Kept out of line, since building takes longer than running.
#define CLPAD_CALLED static __attribute__((noinline))
#define CLPAD_ADDRESS(space) \
  CLPAD_INLINE __attribute__((overloadable)) ulong clpad_address(const volatile space void *p) { return (size_t)p; }

enum { CLPAD_PRIVATE, CLPAD_GLOBAL, CLPAD_LOCAL, CLPAD_CONSTANT, CLPAD_ANY_SPACE };
enum { CLPAD_READ = 1, CLPAD_ATOMIC, CLPAD_WRITE, CLPAD_ATOMIC_SET, CLPAD_OPERATION = 7, CLPAD_BY_COPY = 8 };
enum { CLPAD_BEFORE, CLPAD_AFTER, CLPAD_MISALIGNED, CLPAD_FORBIDDEN, CLPAD_INDEX, CLPAD_PIXEL, CLPAD_UNKNOWN, CLPAD_CUT,
       CLPAD_OWN_KINDS, CLPAD_KINDS = 32 };

// A generic pointer has another value than the local one that it was made from, so all are made generic.
CLPAD_ADDRESS(constant)
#if __OPENCL_C_VERSION__ == 200 && !defined(__NV_CL_C_VERSION)
// PoCL 3.1 claims generic pointers here, and has none.
enum { CLPAD_LACKS_GENERIC = __builtin_types_compatible_p(void *, private void *) };
#define CLPAD_PLAIN_SPACE (CLPAD_LACKS_GENERIC ? CLPAD_PRIVATE : CLPAD_ANY_SPACE)
CLPAD_ADDRESS()
__attribute__((enable_if(CLPAD_LACKS_GENERIC, ""))) CLPAD_ADDRESS(global)
__attribute__((enable_if(CLPAD_LACKS_GENERIC, ""))) CLPAD_ADDRESS(local)
// NVIDIA's OpenCL C 3.0 has generic pointers, and does not say so.
#elif defined(__opencl_c_generic_address_space) || (defined(__NV_CL_C_VERSION) && __OPENCL_C_VERSION__ >= 200)
#define CLPAD_PLAIN_SPACE CLPAD_ANY_SPACE
CLPAD_ADDRESS()
#else
#define CLPAD_PLAIN_SPACE CLPAD_PRIVATE
CLPAD_ADDRESS(private)
CLPAD_ADDRESS(global)
CLPAD_ADDRESS(local)
#endif

// An object's address, and then its size, number, flags and space. For a sampler, x holds its flags.
typedef ulong2 clpad_ref;
typedef ulong clpad_ulong;
enum { CLPAD_UNSURE = 4, CLPAD_UNREADABLE = 8, CLPAD_UNWRITABLE = 16 };
enum { CLPAD_UNADDRESSED = 1, CLPAD_NORMALISED = 2 };
#define CLPAD_NO_REF ((clpad_ref)(0))
#define CLPAD_SPACE(ref) ((uint)(ref).y & 3)
#define CLPAD_OBJECT(ref) ((uint)(ref).y >> 8 & 0xffff)
#define CLPAD_SIZE(ref) ((ref).y >> 24)

// A last array of one element has any length. SPIR-V has no empty ones.
typedef struct { ulong description, flags, extent[3], own[3]; } clpad_object;
typedef struct { ulong index, groupSize[3], unused[4]; clpad_object objects[CLPAD_OBJECTS]; ulong settings[1]; } clpad_launch;
typedef struct { uint8 who; long4 values; } clpad_entry;
typedef struct { uint count, launch, lowest, farthest; } clpad_row;
typedef struct { uint logged, unused[15]; clpad_entry log[CLPAD_LOG]; clpad_row rows[1]; } clpad_faults;

typedef struct {
  clpad_ref returned;
#if CLPAD_LOOKS_UP
  clpad_ref known[CLPAD_OBJECTS];
#endif
  global const clpad_launch *launch;
  global clpad_faults *faults;
  global uint *memory;
  // The group and the item within it are linear. `rank` orders the launch's items.
  uint launchIndex, group, item, rank, id[3], strays;
#if CLPAD_COPIES
  uint events;
#endif
  // What it does from here on follows from an earlier fault.
  bool isSilent;
  clpad_state state;
} clpad_context;
typedef private clpad_context *clpad_self;

// What one access has to report, with a bit for each kind. Some drivers inline every call, so it is logged in one place.
typedef struct { uint kinds, reach; long4 values; } clpad_note;
#define CLPAD_NO_NOTE {0, 0, (long4)(0)}

// Called for each access that goes ahead, outside private memory. `value` is what is written, or 0.
CLPAD_INLINE void clpad_touch(clpad_self c, uint site, uint operation, clpad_ref ref, ulong offset, uint bytes,
                              private const uchar *value, private clpad_note *note);
// Called after each barrier.
CLPAD_INLINE void clpad_synced(clpad_self c, uint site, uint flags, bool isSubGroup);

CLPAD_INLINE void clpad_start(clpad_self c, global ulong *launch, global uint *faults, global uint *memory) {
  c->launch = (global const clpad_launch *)launch;
  c->faults = (global clpad_faults *)faults;
  c->memory = memory;
  c->launchIndex = c->launch->index;
  global const ulong *size = c->launch->groupSize;
  c->group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  c->item = (get_local_id(2) * size[1] + get_local_id(1)) * size[0] + get_local_id(0);
  c->rank = min(c->group * size[0] * size[1] * size[2] + c->item, 0xfffffffeUL);
  c->id[0] = get_global_id(0);
  c->id[1] = get_global_id(1);
  c->id[2] = get_global_id(2);
  c->strays = 0;
  c->isSilent = false;
#if CLPAD_COPIES
  c->events = 0;
#endif
#if CLPAD_LOOKS_UP
  for (uint at = 0; at < CLPAD_OBJECTS; at++) c->known[at] = CLPAD_NO_REF;
#endif
}

// A smaller group at the edge of a launch has fewer items than the launch asked for.
#define CLPAD_GROUP_SIZE ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define CLPAD_GROUP_PLACE \
  ((uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)))

// Kinds whose count does not matter, and which may come at every access.
#ifndef CLPAD_UNCOUNTED
#define CLPAD_UNCOUNTED 0
#endif

// A question may hear of each fault first, and keep it out of the log.
#ifdef CLPAD_TAKES_FAULTS
CLPAD_INLINE bool clpad_take_fault(clpad_self c, uint site, uint kinds, uint object, uint reach, long4 values);
#endif

// A question may have clpad_touch called for some accesses through pointers into private memory too.
#ifndef CLPAD_HEARS_PRIVATE
#define CLPAD_HEARS_PRIVATE(c, operation) false
#endif

// Counts each kind of fault. It is written down if it is the first, or by a lower work-item, or reaches much farther.
CLPAD_CALLED void clpad_log(clpad_self c, uint site, uint kinds, uint object, uint reach, long4 values) {
#ifdef CLPAD_TAKES_FAULTS
  if (clpad_take_fault(c, site, kinds, object, reach, values)) return;
#endif
  for (uint launch = c->launchIndex + 1; kinds != 0;) {
    uint kind = 31 - clz(kinds), number = (site * CLPAD_KINDS + kind) * CLPAD_OBJECT_ROWS + object % CLPAD_OBJECT_ROWS;
    kinds ^= 1u << kind;
    volatile global clpad_row *row = c->faults->rows + number;
    uint count = row->count, isUncounted = CLPAD_UNCOUNTED >> kind & 1;
    if (isUncounted && count >= 64) continue;
    bool isFirst = count < CLPAD_MOST_COUNTED && atomic_inc(&row->count) == 0;
    uint firstLaunch = row->launch;
    if (firstLaunch == 0) row->launch = firstLaunch = launch;
    bool isLower = firstLaunch == launch && row->lowest < ~c->rank && atomic_max(&row->lowest, ~c->rank) < ~c->rank;
    bool isFarther = row->farthest < reach && clz(atomic_max(&row->farthest, reach)) > clz(reach);
    if (!isFirst && !((isLower || isFarther) && *(volatile global uint *)&c->faults->logged < CLPAD_LOG / 2)) continue;
    uint at = atomic_inc(&c->faults->logged);
    if (at >= CLPAD_LOG) continue;
    c->faults->log[at].who = (uint8)(number, launch - 1, c->group, c->item, c->id[0], c->id[1], c->id[2], object);
    c->faults->log[at].values = values;
  }
}

// A search that has left its buffer would never end, so an item's loops stop after many stray accesses.
#define CLPAD_GOES_ON(c) ((c)->strays < CLPAD_MOST_STRAYS)

CLPAD_INLINE void clpad_note_stray(clpad_self c, private clpad_note *note, uint kind, uint reach, long4 values) {
  note->kinds = c->isSilent ? 0 : 1u << kind;
  note->reach = reach;
  note->values = values;
  if (kind != CLPAD_MISALIGNED && ++c->strays >= CLPAD_MOST_STRAYS) c->isSilent = true;
}

#define CLPAD_LOG_NOTE(c, site, ref, note) \
  if ((note).kinds != 0) clpad_log(c, site, (note).kinds, CLPAD_OBJECT(ref), (note).reach, (note).values)

CLPAD_CALLED bool clpad_stray_index(clpad_self c, uint site, long i, long j, long k, long l) {
  clpad_note note = CLPAD_NO_NOTE;
  clpad_note_stray(c, &note, CLPAD_INDEX, 0, (long4)(i, j, k, l));
  CLPAD_LOG_NOTE(c, site, CLPAD_NO_REF, note);
  return false;
}

// llvmpipe ends every loop early once an item has made too many turns.
CLPAD_INLINE void clpad_finish(clpad_self c) {
#if CLPAD_CUTS_LOOPS
  volatile uint turns = 0;
  while (turns < 3 + (c->launch->index >> 32)) turns++;
  if (turns < 3) clpad_log(c, 0, 1 << CLPAD_CUT, 0, 0, (long4)(0));
#endif
}

// PoCL moves local variables and Intel private ones, and each would leave the old address in a vector.
CLPAD_INLINE clpad_ref clpad_variable(ulong address, ulong size, uint object, uint space) {
#ifdef cl_intel_vec_len_hint
  bool mayMove = space == CLPAD_PRIVATE;
#else
  bool mayMove = space == CLPAD_LOCAL;
#endif
  if (mayMove) {
    volatile ulong held = address;
    address = held;
  }
  return (clpad_ref)(address, size << 24 | object << 8 | space);
}

CLPAD_INLINE clpad_ref clpad_argument(clpad_self c, ulong address, uint object) {
  return (clpad_ref)(address, c->launch->objects[object].description);
}

CLPAD_INLINE clpad_ref clpad_sampler(uint bits) {
  uint modes = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT;
  return (clpad_ref)((bits & modes ? 0 : CLPAD_UNADDRESSED) | (bits & CLK_NORMALIZED_COORDS_TRUE ? CLPAD_NORMALISED : 0), 0);
}

// A pointer that was kept in memory, or made from an integer, is looked up among the objects whose address was taken.
#if CLPAD_LOOKS_UP
CLPAD_CALLED void clpad_know(clpad_self c, clpad_ref ref) {
  private clpad_ref *own = c->known + CLPAD_OBJECT(ref);
  if (own->x == ref.x && own->y == ref.y) return;
  // A private variable that overlaps this one has ended.
  for (uint at = 0; CLPAD_SPACE(ref) == CLPAD_PRIVATE && at < CLPAD_OBJECTS; at++) {
    clpad_ref old = c->known[at];
    if (CLPAD_SPACE(old) == CLPAD_PRIVATE && old.x < ref.x + CLPAD_SIZE(ref) && ref.x < old.x + CLPAD_SIZE(old))
      c->known[at] = CLPAD_NO_REF;
  }
  *own = ref;
}

// An object's start may also be the end of the one before it.
CLPAD_CALLED clpad_ref clpad_look_up(clpad_self c, ulong address, uint space) {
  for (uint at = 0; at < CLPAD_OBJECTS; at++) {
    clpad_ref ref = c->known[at];
    bool fits = space == CLPAD_ANY_SPACE ? CLPAD_SPACE(ref) != CLPAD_CONSTANT : CLPAD_SPACE(ref) == space;
    if (fits && address - ref.x < CLPAD_SIZE(ref)) return (clpad_ref)(ref.x, ref.y | (address == ref.x ? CLPAD_UNSURE : 0));
  }
  return (clpad_ref)(0, CLPAD_UNSURE | (space & 3));
}
#else
#define clpad_know(c, ref) ((void)0)
#endif

// Copies a part of a value to the same place in `copy`.
CLPAD_INLINE void clpad_keep(private uchar *copy, private const void *value, private const volatile void *part, uint bytes) {
  private const uchar *from = (private const uchar *)part;
  for (uint at = 0; at < bytes; at++) copy[from - (private const uchar *)value + at] = from[at];
}

CLPAD_INLINE bool clpad_fits(clpad_ref ref, ulong address, ulong size) {
  return address - ref.x <= CLPAD_SIZE(ref) && size <= CLPAD_SIZE(ref) - (address - ref.x);
}

// Says whether an access may go ahead, after it has failed the quick test.
CLPAD_INLINE bool clpad_review(clpad_self c, uint operation, private clpad_ref *ref, ulong address, ulong size,
                               uint alignment, private clpad_note *note) {
#if CLPAD_LOOKS_UP
  if (ref->y & CLPAD_UNSURE && (CLPAD_OBJECT(*ref) == 0 || address < ref->x)) {
    uint space = CLPAD_SPACE(*ref) == CLPAD_PRIVATE ? CLPAD_PLAIN_SPACE : CLPAD_SPACE(*ref);
    clpad_ref found = clpad_look_up(c, address, space);
    if (CLPAD_OBJECT(found) != 0) *ref = found;
    // A table of pointers may lead to strings and variables that no function names.
    else if (CLPAD_OBJECT(*ref) == 0 && address >= 4096 && (space == CLPAD_CONSTANT || CLPAD_HAS_VARIABLES)) {
      note->kinds = 1 << CLPAD_UNKNOWN;
      return true;
    }
  }
#endif
  long offset = address - ref->x;
  uint kind, reach = 0, use = operation & CLPAD_OPERATION;
  if (!clpad_fits(*ref, address, size)) {
    kind = offset < 0 ? CLPAD_BEFORE : CLPAD_AFTER;
    reach = min(offset < 0 ? -(ulong)offset : offset + size - CLPAD_SIZE(*ref), 0xffffffffUL);
  } else if (offset & (alignment - 1)) kind = CLPAD_MISALIGNED;
  else if (ref->y & (use == CLPAD_READ ? CLPAD_UNREADABLE : CLPAD_UNWRITABLE)) kind = CLPAD_FORBIDDEN;
  else return true;
  clpad_note_stray(c, note, kind, reach, (long4)(offset, size, alignment, 0));
  return false;
}

CLPAD_INLINE bool clpad_is_plain(clpad_ref ref, uint operation, ulong address, ulong size, uint alignment) {
  uint forbids = (operation & CLPAD_OPERATION) == CLPAD_READ ? CLPAD_UNREADABLE : CLPAD_UNWRITABLE;
  return clpad_fits(ref, address, size) && !((address - ref.x) & (alignment - 1)) && !(ref.y & forbids);
}

// Says whether an access may go ahead. It uses `bytes` of its `size`, after the first `skip`.
CLPAD_CALLED bool clpad_access(clpad_self c, uint site, uint operation, clpad_ref ref, ulong address, uint size,
                               uint alignment, uint skip, uint bytes, private const void *value) {
  clpad_note note = CLPAD_NO_NOTE;
  bool goesAhead = clpad_is_plain(ref, operation, address, size, alignment) ||
                   clpad_review(c, operation, &ref, address, size, alignment, &note);
  if (goesAhead && (CLPAD_SPACE(ref) != CLPAD_PRIVATE || CLPAD_HEARS_PRIVATE(c, operation)) && CLPAD_OBJECT(ref) != 0)
    clpad_touch(c, site, operation, ref, address - ref.x + skip, bytes, (private const uchar *)value, &note);
  CLPAD_LOG_NOTE(c, site, ref, note);
  return goesAhead;
}

// The same through a pointer that is likely to be private, where the compiler can often drop the test.
CLPAD_INLINE bool clpad_access_private(clpad_self c, uint site, uint operation, clpad_ref ref, ulong address, uint size,
                                       uint alignment, uint skip, uint bytes, private const void *value) {
  bool isUnheard = CLPAD_SPACE(ref) == CLPAD_PRIVATE && !CLPAD_HEARS_PRIVATE(c, operation);
  return (isUnheard && clpad_is_plain(ref, operation, address, size, alignment)) ||
         clpad_access(c, site, operation, ref, address, size, alignment, skip, bytes, value);
}

#if CLPAD_COPIES
// A driver's events cannot be told apart, so ours are numbers.
typedef uint clpad_event;
#define event_t clpad_event

// A copy that is given an event shares it.
CLPAD_INLINE clpad_event clpad_event_for(clpad_self c, clpad_event given) {
  return given != 0 && given <= c->events ? given : ++c->events;
}

// A question may hear of each side of a copy, of each event that is waited for, and then of the wait.
#ifndef CLPAD_HEARS_COPIES
#define clpad_copy_began(c, site, operation, ref, address, size, count, stride, event)
#define clpad_copy_ended(c, event)
#define clpad_waited(c, site)
#endif

// Says whether one side of a group's copy lies inside its object. Only the first item reports it.
CLPAD_CALLED bool clpad_copy_fits(clpad_self c, uint site, uint operation, private clpad_ref *ref, ulong address,
                                  uint size, ulong count, ulong stride) {
  ulong span = count == 0 ? 0 : ((count - 1) * stride + 1) * size;
  if (count == 0 || clpad_is_plain(*ref, operation, address, span, size)) return true;
  clpad_note note = CLPAD_NO_NOTE;
  bool fits = clpad_review(c, operation, ref, address, span, size, &note);
  if (c->item == 0) CLPAD_LOG_NOTE(c, site, *ref, note);
  return fits;
}
#endif

#if CLPAD_IMAGES
CLPAD_INLINE long4 clpad_floor(clpad_self c, clpad_ref image, clpad_ref sampler, float4 at, uint layerAxis) {
  global const ulong *extent = c->launch->objects[CLPAD_OBJECT(image)].extent;
  if (sampler.x & CLPAD_NORMALISED) at *= (float4)(extent[0], extent[1], extent[2], 1);
  long4 pixel = (long4)(floor(at.x), floor(at.y), floor(at.z), 0);
  return layerAxis == 1 ? (long4)(pixel.x, 0, 0, 0) : layerAxis == 2 ? (long4)(pixel.xy, 0, 0) : pixel;
}

// A sampler with an addressing mode makes any coordinates valid, and any sampler clamps the index of a layer.
CLPAD_CALLED bool clpad_pixel(clpad_self c, uint site, uint operation, clpad_ref image, clpad_ref sampler, long4 at,
                              uint clampedAxis, uint4 colour) {
  global const ulong *extent = c->launch->objects[CLPAD_OBJECT(image)].extent;
  if (clampedAxis == 1) at.y = clamp(at.y, 0L, (long)extent[1] - 1);
  if (clampedAxis == 2) at.z = clamp(at.z, 0L, (long)extent[2] - 1);
  clpad_note note = CLPAD_NO_NOTE;
  bool isInside = (ulong)at.x < extent[0] && (ulong)at.y < extent[1] && (ulong)at.z < extent[2];
  bool goesAhead = isInside || !(sampler.x & CLPAD_UNADDRESSED);
  if (!goesAhead) clpad_note_stray(c, &note, CLPAD_PIXEL, 0, at);
  if (isInside) {
    // Every pixel counts as 16 bytes. Lanes that the image lacks may hold anything.
    uint kept = c->launch->objects[CLPAD_OBJECT(image)].flags;
    uint4 value = colour * (uint4)(kept & 1, kept >> 1 & 1, kept >> 2 & 1, kept >> 3 & 1);
    ulong offset = 16 * ((at.z * extent[1] + at.y) * extent[0] + at.x);
    clpad_touch(c, site, operation, image, offset, 16, operation == CLPAD_WRITE ? (private const uchar *)&value : 0, &note);
  }
  CLPAD_LOG_NOTE(c, site, image, note);
  return goesAhead;
}
#endif
