// Check: races, reads of unset local memory, and barriers that part of a group misses. docs/recorder.md explains how.
// core/check/device/shadow.ts mirrors the settings and the constants.

typedef struct { ulong kind, launch, isLocal, cell, group, party, epoch, class; } clpad_watch;
typedef struct {
  ulong slots, slotWords, firstCell, cellCount, classBits, partyBits, subBits, valueShift, bySubGroup, copyParty, cellWords, watchCount;
  clpad_watch watches[1];
} clpad_settings;

// What a running group shares. Groups take turns with a few of these.
typedef struct { uint owner, left, hasDiverged, possible[2], calls[8], unused[3], cells[1]; } clpad_slot;

// The local side of a copy that nothing has waited for yet.
typedef struct { ulong2 ref; uint event, site, operation, offset, size, count; } clpad_copy;
#define CLPAD_OPEN_COPIES 4
#define CLPAD_HEARS_COPIES

typedef struct {
  volatile global clpad_slot *slot;
  // The words of this pass's cells of global memory.
  volatile global uint *cells;
  ulong firstCell, cellCount;
  uint classBits, epochAt, valueShift, copyParty, cellWords, watchCount;
  // The barriers passed that order global memory, and local memory, with the sub-group's in the low bits.
  uint2 epochs;
  uint party, barriers, possible;
#if CLPAD_COPIES
  // How many copies and waits it has made, and a hash of their arguments.
  uint calls, callHash;
  clpad_copy copies[CLPAD_OPEN_COPIES];
#endif
} clpad_state;

#define CLPAD_UNCOUNTED (1 << CLPAD_LIKE_WRITES | 1 << CLPAD_NEEDS_CELLS | 1 << CLPAD_READS_BLANK)
enum { CLPAD_RACE_IN_GROUP = 8, CLPAD_RACE_OF_GROUPS, CLPAD_UNSET, CLPAD_DIVERGED, CLPAD_LIKE_WRITES, CLPAD_NEEDS_CELLS,
       CLPAD_NEEDS_EPOCHS, CLPAD_NEEDS_SLOT, CLPAD_READS_BLANK, CLPAD_UNLIKE_CALLS, CLPAD_UNAWAITED, CLPAD_WATCHED };

#include "record.cl"

enum { CLPAD_EMPTY, CLPAD_MIXED = 3 };
enum { CLPAD_HAS_CELLS = 1, CLPAD_STARTS_UNSET = 2 };
#define CLPAD_WRITTEN 0x80000000u
#define CLPAD_MANY 0x40000000u
#define CLPAD_SETTINGS(c) ((global const clpad_settings *)(c)->launch->settings)
#define CLPAD_SLOT(c, at) ((volatile global clpad_slot *)((c)->memory + (at) * CLPAD_SETTINGS(c)->slotWords))

CLPAD_INLINE void clpad_begin(clpad_self c) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  clpad_state state = {0, c->memory + s->slots * s->slotWords, s->firstCell, s->cellCount, s->classBits,
                       s->classBits + s->partyBits, s->valueShift, s->copyParty, s->cellWords, s->watchCount,
                       (uint2)(0), c->item, 0, ~0u};
#if CLPAD_SUB_GROUPS
  if (s->bySubGroup) state.party = get_sub_group_id();
#endif
  c->state = state;
}

CLPAD_CALLED void clpad_take_slot(clpad_self c) {
  uint slots = CLPAD_SETTINGS(c)->slots;
  for (uint tries = 0; tries < 1 << 24; tries++) {
    volatile global clpad_slot *slot = CLPAD_SLOT(c, (c->group + tries) % slots);
    if (slot->owner != 0 || atomic_cmpxchg(&slot->owner, 0u, c->group + 1) != 0) continue;
    slot->left = slot->hasDiverged = 0;
    slot->possible[0] = slot->possible[1] = ~0u;
    for (uint at = 0; CLPAD_COPIES && at < 8; at++) slot->calls[at] = 0;
    return;
  }
  clpad_log(c, 0, 1 << CLPAD_NEEDS_SLOT, 0, 0, (long4)(0));
}

CLPAD_CALLED void clpad_find_slot(clpad_self c, uint place, uint groupSize) {
  uint slots = CLPAD_SETTINGS(c)->slots, cells = CLPAD_SETTINGS(c)->slotWords - sizeof(clpad_slot) / 4 + 1;
  for (uint tries = 0; tries < slots && !c->state.slot; tries++) {
    volatile global clpad_slot *slot = CLPAD_SLOT(c, (c->group + tries) % slots);
    if (slot->owner == c->group + 1) c->state.slot = slot;
  }
  if (!c->state.slot) c->isSilent = true;
  else for (uint at = place; at < cells; at += groupSize) c->state.slot->cells[at] = 0;
}

// For a kernel with local memory or barriers.
#define clpad_begin_group(c) ({                            \
  if (c->item == 0) clpad_take_slot(c);                    \
  barrier(CLK_GLOBAL_MEM_FENCE);                           \
  clpad_find_slot(c, CLPAD_GROUP_PLACE, CLPAD_GROUP_SIZE); \
  barrier(CLK_GLOBAL_MEM_FENCE); })

// `next` has a bit for each barrier that this item can meet next, and one for the kernel's end. A group must share one.
// Where it does not, this gives the group's, and the item goes that way: a real divergence could hang or crash.
// The call must stay before its branch, since PoCL drops the side that the first item does not take.
CLPAD_CALLED __attribute__((noduplicate)) uint clpad_narrow(clpad_self c, uint site, uint next) {
  uint own = c->state.possible & next, kinds = 0;
  if (own == c->state.possible || !c->state.slot) return 0;
  for (uint at = 0; !c->isSilent && at < c->state.watchCount; at++) {
    global const clpad_watch *watch = CLPAD_SETTINGS(c)->watches + at;
    if (watch->kind == CLPAD_DIVERGED && watch->launch == c->launchIndex && watch->group == c->group &&
        watch->epoch == c->state.barriers)
      kinds |= 1u << (CLPAD_WATCHED + at);
  }
  volatile global uint *shared = c->state.slot->possible + c->state.barriers % 2;
  uint all = *shared;
  for (uint seen; all & own && all & ~own && (seen = atomic_cmpxchg(shared, all, all & own)) != all;) all = seen;
  bool agrees = all & own;
  if (agrees) c->state.possible = own;
  else {
    if (atomic_xchg(&c->state.slot->hasDiverged, 1u) == 0 && !c->isSilent) kinds |= 1 << CLPAD_DIVERGED;
    c->isSilent = true;
  }
  if (kinds != 0) clpad_log(c, site, kinds, 0, 0, (long4)(own, c->state.barriers, 0, 0));
  return agrees ? 0 : all;
}

CLPAD_CALLED void clpad_arrive(clpad_self c, uint site, uint barrier) {
  clpad_narrow(c, site, barrier);
  if (c->state.slot && c->item == 0) c->state.slot->possible[(c->state.barriers + 1) % 2] = ~0u;
}

CLPAD_CALLED void clpad_depart(clpad_self c) {
  c->state.barriers++;
  c->state.possible = ~0u;
  if (c->state.slot && c->state.slot->hasDiverged) c->isSilent = true;
}

CLPAD_CALLED void clpad_end_group(clpad_self c, uint site, uint end, uint groupSize) {
  clpad_narrow(c, site, end);
#if CLPAD_COPIES
  for (uint at = 0; c->item == 0 && !c->isSilent && at < CLPAD_OPEN_COPIES; at++)
    if (c->state.copies[at].event != 0) clpad_log(c, c->state.copies[at].site, 1 << CLPAD_UNAWAITED, 0, 0, (long4)(0));
#endif
  if (c->state.slot && atomic_inc(&c->state.slot->left) == groupSize - 1) atomic_xchg(&c->state.slot->owner, 0u);
}

CLPAD_CALLED void clpad_next_epoch(clpad_self c, uint site, uint spaces, bool isSubGroup) {
  uint subBits = CLPAD_SETTINGS(c)->subBits;
  if (isSubGroup && CLPAD_SETTINGS(c)->bySubGroup) return;
  uint2 before = c->state.epochs, after = isSubGroup ? before + 1 : ((before >> subBits) + 1) << subBits;
  c->state.epochs = (uint2)(spaces & 1 ? after.x : before.x, spaces & 2 ? after.y : before.y);
  // An epoch that has outgrown its bits could be taken for an earlier one.
  uint most = max(spaces & 1 ? after.x : 0, spaces & 2 ? after.y : 0), low = (1u << subBits) - 1;
  bool isFull = isSubGroup ? (spaces & 1 && !(after.x & low)) || (spaces & 2 && !(after.y & low))
                           : most >> (30 - c->state.epochAt) != 0 && (most & (most - 1)) == 0;
  uint count = isSubGroup ? 4u << subBits : most >> subBits;
  if (isFull) clpad_log(c, site, 1 << CLPAD_NEEDS_EPOCHS, 0, count, (long4)(count, isSubGroup, 0, 0));
}

#if CLPAD_COPIES
CLPAD_INLINE void clpad_mix(clpad_self c, uint value) { c->state.callHash = (c->state.callHash + value + 1) * 0x9e3779b1u; }

// A group's items must make the same copies and waits. The slot keeps the latest few, and each hash covers those before.
CLPAD_CALLED void clpad_agree(clpad_self c, uint site, uint isCopy) {
  uint number = ++c->state.calls, own = number << 16 | c->state.callHash >> 17 << 1 | isCopy;
  if (!c->state.slot || number >> 16 != 0) return;
  uint other = atomic_max(c->state.slot->calls + number % 8, own);
  if (other >> 16 != number || other == own) return;
  if (atomic_xchg(&c->state.slot->hasDiverged, 1u) == 0 && !c->isSilent)
    clpad_log(c, site, 1 << CLPAD_UNLIKE_CALLS, 0, 0, (long4)(isCopy, other & 1, 0, 0));
  c->isSilent = true;
}

#define clpad_waited(c, site) clpad_agree(c, site, 0)

CLPAD_CALLED void clpad_copy_began(clpad_self c, uint site, uint operation, clpad_ref ref, ulong address, uint size,
                                   ulong count, ulong stride, clpad_event event) {
  uint offset = address - ref.x;
  clpad_mix(c, CLPAD_OBJECT(ref));
  clpad_mix(c, offset);
  clpad_mix(c, count);
  clpad_mix(c, stride);
  clpad_agree(c, site, 1);
  if (CLPAD_SPACE(ref) != CLPAD_LOCAL || !clpad_is_plain(ref, operation, address, size * count, size)) return;
  for (uint at = 0; at < CLPAD_OPEN_COPIES; at++) {
    if (c->state.copies[at].event != 0) continue;
    clpad_copy copy = {ref, event, site, operation, offset, size, count};
    c->state.copies[at] = copy;
    return;
  }
}

CLPAD_INLINE void clpad_copy_ended(clpad_self c, clpad_event event) {
  // An event that was never set may hold anything.
  clpad_mix(c, event <= c->events ? event : 0);
  for (uint at = 0; at < CLPAD_OPEN_COPIES; at++)
    if (c->state.copies[at].event == event) c->state.copies[at].event = 0;
}

// A barrier does not end a copy, so its accesses count again after each one.
CLPAD_CALLED void clpad_go_on_copying(clpad_self c, uint place, uint groupSize) {
  for (uint at = 0; at < CLPAD_OPEN_COPIES; at++) {
    clpad_copy copy = c->state.copies[at];
    for (uint each = place; copy.event != 0 && each < copy.count; each += groupSize)
      clpad_access(c, copy.site, copy.operation | CLPAD_BY_COPY, copy.ref, copy.ref.x + copy.offset + each * copy.size,
                   copy.size, 1, 0, copy.size, 0);
  }
}
#endif

CLPAD_INLINE void clpad_synced(clpad_self c, uint site, uint flags, bool isSubGroup) {
  clpad_next_epoch(c, site, (flags & ~CLK_LOCAL_MEM_FENCE ? 1 : 0) | (flags & CLK_LOCAL_MEM_FENCE ? 2 : 0), isSubGroup);
#if CLPAD_COPIES
  if (flags & CLK_LOCAL_MEM_FENCE && !isSubGroup) clpad_go_on_copying(c, CLPAD_GROUP_PLACE, CLPAD_GROUP_SIZE);
#endif
}

// Adds an access to a cell: two parties and two classes within one epoch are a race. Gives the cell before and after.
CLPAD_INLINE uint2 clpad_join(volatile global uint *cell, uint epoch, uint epochMask, uint party, uint class, uint classMask, uint written) {
  for (uint old = *cell;;) {
    bool isFresh = (old & classMask) == CLPAD_EMPTY || (old & epochMask) != epoch;
    uint before = isFresh ? old & CLPAD_WRITTEN : old, after = before | written;
    if (isFresh) after |= epoch | party | class;
    else {
      if ((old & (CLPAD_MANY - 1) & ~epochMask & ~classMask) != party) after |= CLPAD_MANY;
      if ((old & classMask) != class) after = (after & ~classMask) | CLPAD_MIXED;
    }
    uint seen = after == old ? old : atomic_cmpxchg(cell, old, after);
    if (seen == old) return (uint2)(before, after);
    old = seen;
  }
}

// A few bits of a written value. Other passes look at the rest, where these were equal.
CLPAD_INLINE uint clpad_value_bits(private const uchar *value, uint bytes, uint bits, uint shift) {
  uint word = 0;
  for (uint at = 0; value && at < bytes; at++) word = (at % 4 == 0 ? word * 0x9e3779b1u : word) ^ (uint)value[at] << 8 * (at % 4);
  if (shift != 0) return word >> shift;
  uint folded = 0;
  for (uint at = 0; at < 32; at += bits) folded ^= word >> at;
  return folded;
}

// The second run, which finds the other side of each race that the first one met. Gives the watches that conflict.
CLPAD_CALLED uint clpad_compare(clpad_self c, bool isLocal, ulong cell, uint party, uint epoch, uint class) {
  uint kinds = 0;
  for (uint at = 0; at < c->state.watchCount; at++) {
    global const clpad_watch *watch = CLPAD_SETTINGS(c)->watches + at;
    if (watch->cell != cell || watch->isLocal != isLocal || watch->launch != c->launchIndex || watch->class == class) continue;
    uint kind = watch->kind, isInGroup = watch->group == c->group;
    if (kind == CLPAD_RACE_OF_GROUPS ? !isInGroup : kind != CLPAD_DIVERGED && isInGroup && watch->epoch == epoch && watch->party != party)
      kinds |= 1u << (CLPAD_WATCHED + at);
  }
  return kinds;
}

CLPAD_INLINE void clpad_touch(clpad_self c, uint site, uint operation, clpad_ref ref, ulong offset, uint bytes,
                              private const uchar *value, private clpad_note *note) {
  // The object's first cell, the size of its cells, and its flags.
  ulong own = c->launch->objects[CLPAD_OBJECT(ref)].own[0];
  uint use = operation & CLPAD_OPERATION, shift = own >> 2 & 7, isLocal = CLPAD_SPACE(ref) == CLPAD_LOCAL;
  if (c->isSilent || (own == 0 && use == CLPAD_READ)) return;
  if (!(own & CLPAD_HAS_CELLS) || (offset | bytes) & ((1 << shift) - 1)) {
    uint finest = (uint)(offset | bytes | 16) & -(uint)(offset | bytes | 16);
    note->kinds |= 1 << (own & CLPAD_HAS_CELLS || use != CLPAD_READ ? CLPAD_NEEDS_CELLS : CLPAD_READS_BLANK);
    note->reach = 1 << (clz(finest) - 27);
    note->values = (long4)(offset, finest, 0, 0);
    return;
  }
  private const clpad_state *s = &c->state;
  uint classMask = (1u << s->classBits) - 1, epochMask = (CLPAD_MANY - 1) >> s->epochAt << s->epochAt;
  uint epoch = isLocal ? s->epochs.y : s->epochs.x, party = operation & CLPAD_BY_COPY ? s->copyParty : s->party;
  uint class = use == CLPAD_ATOMIC_SET ? CLPAD_ATOMIC : use, written = use == CLPAD_READ ? 0 : CLPAD_WRITTEN;
  uint kinds = 0, shownAt = 0, shownClass = class, races = 1 << CLPAD_RACE_IN_GROUP | 1 << CLPAD_RACE_OF_GROUPS;
  bool isSet = !(own & CLPAD_STARTS_UNSET) || use >= CLPAD_WRITE;
  for (uint at = 0; at < bytes; at += 1 << shift) {
    ulong cell = (own >> 8) + ((offset + at) >> shift);
    if (use == CLPAD_WRITE)
      class = (classMask & clpad_value_bits(value ? value + at : 0, 1 << shift, s->classBits - 1, s->valueShift)) | (classMask + 1) / 2;
    if (s->watchCount != 0) kinds |= clpad_compare(c, isLocal, cell, party, epoch, class);
    bool isSkipped = s->watchCount != 0 || (!isLocal && cell - s->firstCell >= s->cellCount);
    isSet |= isSkipped;
    // A cell of global memory has one word for the launch's groups, and one for a group's items. Where no barrier orders
    // global memory, one word does for all of the launch's items.
    for (uint ofItems = isLocal; ofItems < (isLocal ? 2 : s->cellWords) && !isSkipped; ofItems++) {
      volatile global uint *word = isLocal ? s->slot->cells + cell : s->cells + s->cellWords * (cell - s->firstCell) + ofItems;
      uint mask = ofItems ? epochMask : 0, who = (ofItems ? party : s->cellWords == 1 ? c->rank : c->group) << s->classBits;
      uint2 was = clpad_join(word, epoch << s->epochAt & mask, mask, who, class, classMask, written);
      isSet |= was.x >> 31;
      if (was.x == was.y || !(was.y & CLPAD_MANY)) continue;
      if ((was.y & classMask) != CLPAD_MIXED) kinds |= use == CLPAD_WRITE ? 1 << CLPAD_LIKE_WRITES : 0;
      else if (!(kinds & races) && (was.x & (CLPAD_MANY | classMask)) != (CLPAD_MANY | CLPAD_MIXED)) {
        kinds |= 1 << (ofItems ? CLPAD_RACE_IN_GROUP : CLPAD_RACE_OF_GROUPS);
        shownAt = at;
        shownClass = class;
      }
    }
  }
  // A vector or a struct may be set in part.
  if (!isSet) kinds |= 1 << (isLocal ? CLPAD_UNSET : CLPAD_READS_BLANK);
  if (kinds == 0) return;
  note->kinds |= kinds;
  note->values = (long4)(offset + shownAt, epoch, shownClass, party);
}
