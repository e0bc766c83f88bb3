// Debug: one work-item's trace, watches, the writes to one cell, and local memory at barriers.
// docs/recorder.md explains how. core/debug/run/memory.ts mirrors the settings, and core/debug/program.ts the events.

// Each `at` counts bytes into the question's memory.
typedef struct { ulong at, first, kept, bytes; } clpad_watch;
typedef struct { ulong at, bytes; } clpad_local;
typedef struct {
  ulong group, item, isTraced, traceAt, traceWords, turnsKept, coverAt, turnsAt;
  ulong seek, seekWatch, seekCount, searches;
  ulong mapWatch, mapVisit, mapAt, mapVisitsAt;
  ulong writesAt, firstWrite, writesKept, cellAt, cellBytes;
  ulong arrivalsAt, barriersAt, firstBarrier, barriersKept, barrierBytes;
  clpad_watch watches[CLPAD_WATCHES];
  clpad_local locals[CLPAD_LOCALS];
  ulong firstTurns[CLPAD_LOOPS];
} clpad_settings;

// This and clpad_write are filled field by field, since rusticl's compiler crashes on a copy of a whole one.
typedef struct { ulong4 who; long4 values; } clpad_stray;
typedef struct {
  uint used, end, hit, writes, strays, foundIn, found[3], mapProblems;
  ulong longest, barriers, unused;
  clpad_stray strayLog[16];
  uint mapped[256];
} clpad_header;

// Its value's bytes follow it.
typedef struct { uint2 siteAndLaunch, xy, zAndGroup, itemAndBarriers; uint ordinal, offset, bytes, hasValue; } clpad_write;

typedef struct {
  global const clpad_settings *settings;
  // Nothing is traced unless this is 0. Otherwise it is the loop whose turn is outside its window, or CLPAD_UNTRACED.
  uint mute, used, end, writes, problem, savedMute, savedStrays, localsKnown, groupSize, pendingSkip;
  bool inGroup, isTraced, hearsWrites, isWatching, wasSilent, hasHit, locates;
  ulong linear, barriers, visits[CLPAD_WATCHES];
  // The entry of an atomic, whose value is known only afterwards.
  global clpad_write *pending;
  local const volatile uchar *locals[CLPAD_LOCALS];
} clpad_state;

#define CLPAD_TAKES_FAULTS
#define CLPAD_HEARS_PRIVATE(c, operation) ((operation) != CLPAD_READ && (c)->state.mute == 0)

#include "record.cl"

enum { CLPAD_NUMBER = 1, CLPAD_LEAVE, CLPAD_HIT, CLPAD_STORE, CLPAD_STRAY, CLPAD_BARRIER, CLPAD_GAP, CLPAD_UPDATED,
       CLPAD_LOOP, CLPAD_TURN, CLPAD_LOOP_END };
enum { CLPAD_SEEK_WHEN = 1, CLPAD_SEEK_VISIT, CLPAD_SEEK_WRITE, CLPAD_SEEK_STRAY, CLPAD_SEEK_NON_FINITE };
enum { CLPAD_HIT_HERE = 1, CLPAD_HIT_NEXT, CLPAD_HIT_READ };
enum { CLPAD_HAS_VALUE = 1, CLPAD_STRAYED, CLPAD_DIVIDED_BY_ZERO };
#define CLPAD_UNTRACED 0xffffffffu
#define CLPAD_NEVER 0xffffffffffffffffUL
// Unrolled, the loops that copy bytes would take much of the build.
#define CLPAD_ROLLED _Pragma("nounroll")
#define CLPAD_SETTINGS(c) ((c)->state.settings)
#define CLPAD_HEADER(c) ((global clpad_header *)(c)->memory)
#define CLPAD_AT(c, type, at) ((global type *)((global uchar *)(c)->memory + (at)))

// Each function keeps `clpad_mute` and its counters in variables of its own, so that untraced turns stay quick.
#define CLPAD_STEP(seen, bit, point) seen |= 1u << bit; if (!clpad_mute) clpad_put(clpad, point, 0)
#define CLPAD_RESUMES(call) ({ uint clpad_was = clpad_mute; call; clpad_mute = clpad->state.mute; clpad_was && !clpad_mute; })

// PoCL sends a whole group its first item's way unless the paths from a conditional barrier all meet in one block.
// These keep the optimiser from merging the ends of such paths, and from splitting the place where they meet.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CLPAD_END_PATH __asm__ volatile("")
#define CLPAD_JOIN clpad_mute = *(volatile private uint *)&clpad->state.mute
#else
#define CLPAD_END_PATH
#define CLPAD_JOIN
#endif

CLPAD_INLINE void clpad_begin(clpad_self c) {
  // By way of an integer, or the emulator would take each field for an index beyond `settings`.
  volatile size_t address = (size_t)c->launch->settings;
  global const clpad_settings *s = c->state.settings = (global const clpad_settings *)address;
  c->state.inGroup = c->group == s->group;
  c->state.isTraced = c->state.inGroup && c->item == s->item && s->isTraced;
  c->state.mute = c->state.isTraced ? 0 : CLPAD_UNTRACED;
  c->state.locates = c->state.isTraced && s->seek && s->turnsAt;
  c->state.hearsWrites = s->writesKept || (c->state.inGroup && s->barriersKept);
  c->state.isWatching = c->state.hasHit = false;
  c->state.used = c->state.end = c->state.writes = c->state.localsKnown = 0;
  c->state.barriers = 0;
  c->state.pending = 0;
  c->state.groupSize = CLPAD_GROUP_SIZE;
  c->state.linear = ((c->id[2] - get_global_offset(2)) * get_global_size(1) + c->id[1] - get_global_offset(1)) *
                    get_global_size(0) + c->id[0] - get_global_offset(0);
  for (uint watch = 0; watch < CLPAD_WATCHES; watch++) c->state.visits[watch] = 0;
}

CLPAD_CALLED void clpad_end(clpad_self c) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  if (CLPAD_HAS_WATCHES && s->mapAt) CLPAD_AT(c, uint, s->mapVisitsAt)[c->state.linear] = min(c->state.visits[s->mapWatch], 0xffffffffUL);
  if (!c->state.inGroup) return;
  for (uint watch = 0; watch < CLPAD_WATCHES; watch++)
    if (CLPAD_HAS_WATCHES && s->watches[watch].at) CLPAD_AT(c, ulong, s->watches[watch].at)[c->item] = c->state.visits[watch];
  if (!c->state.isTraced) return;
  CLPAD_HEADER(c)->used = c->state.used;
  CLPAD_HEADER(c)->end = c->state.end;
  CLPAD_HEADER(c)->barriers = c->state.barriers;
}

// The trace

// An event is a word with its point and its length, and then its bytes. A full trace only counts them.
CLPAD_INLINE global ulong *clpad_reserve(clpad_self c, uint point, uint bytes) {
  uint at = c->state.used, end = at + 1 + (bytes + 7) / 8;
  c->state.used = min(end, 1u << 31);
  if (end > CLPAD_SETTINGS(c)->traceWords) return 0;
  global ulong *event = CLPAD_AT(c, ulong, CLPAD_SETTINGS(c)->traceAt) + at;
  c->state.end = end;
  event[0] = (ulong)bytes << 32 | point;
  return event + 1;
}

CLPAD_CALLED void clpad_put(clpad_self c, uint point, ulong value) {
  global ulong *to = clpad_reserve(c, point, 8);
  if (to) *to = value;
}

CLPAD_CALLED void clpad_put_bytes(clpad_self c, uint point, private const void *value, uint bytes) {
  bytes = min(bytes, (uint)CLPAD_VALUE_BYTES);
  global uchar *to = (global uchar *)clpad_reserve(c, point, bytes);
  CLPAD_ROLLED for (uint at = 0; to && at < bytes; at++) to[at] = ((private const uchar *)value)[at];
}

CLPAD_CALLED void clpad_put_pointer(clpad_self c, uint point, ulong address, clpad_ref ref) {
  global ulong *to = clpad_reserve(c, point, 24);
  if (!to) return;
  to[0] = address;
  to[1] = ref.x;
  to[2] = ref.y;
}

CLPAD_INLINE void clpad_cover(clpad_self c, uint word, uint seen) {
  CLPAD_AT(c, uint, CLPAD_SETTINGS(c)->coverAt)[word] |= seen;
}

// Called before a loop's turn. Gives the next turn that it must hear of.
CLPAD_CALLED ulong clpad_turn(clpad_self c, uint loop, ulong turn) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  uint mute = c->state.mute;
  ulong next = CLPAD_NEVER, first = s->firstTurns[loop];
  if (mute == 0 || mute == loop) {
    bool isKept = turn >= first && turn - first < s->turnsKept;
    c->state.mute = isKept ? 0 : loop;
    if (turn == 0) clpad_put(c, CLPAD_LOOP, loop);
    if (isKept) {
      if (mute) clpad_put(c, CLPAD_GAP, 0);
      clpad_put(c, CLPAD_TURN, turn);
      if (CLPAD_HEADER(c)->longest <= turn - first) CLPAD_HEADER(c)->longest = turn - first + 1;
      next = turn + 1;
    } else if (turn < first) next = first;
  }
  if (!c->state.locates) return next;
  CLPAD_AT(c, ulong, s->turnsAt)[loop] = turn + 1;
  return turn + 1;
}

CLPAD_CALLED void clpad_end_loop(clpad_self c, uint loop, ulong turns) {
  if (c->state.locates) CLPAD_AT(c, ulong, CLPAD_SETTINGS(c)->turnsAt)[loop] = 0;
  if (c->state.mute == loop) clpad_put(c, CLPAD_GAP, c->state.mute = 0);
  if (c->state.mute == 0) clpad_put(c, CLPAD_LOOP_END, turns);
}

// What was sought has happened. A search keeps the lowest work-item, and the traced one keeps the turns that it is in.
CLPAD_CALLED void clpad_hit(clpad_self c, uint how) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  volatile global clpad_header *header = CLPAD_HEADER(c);
  if (c->state.hasHit || c->state.isWatching) return;
  c->state.hasHit = true;
  c->state.locates = false;
  if (c->state.isTraced) header->hit = how;
  if (c->state.mute == 0) clpad_put(c, CLPAD_HIT, how);
  uint launch = c->launchIndex + 1, key = ~(uint)min(c->state.linear, 0xfffffffeUL);
  if (!s->searches || how == CLPAD_HIT_READ || (header->foundIn != 0 && header->foundIn != launch)) return;
  header->foundIn = launch;
  volatile global uint *found = header->found + (!c->state.inGroup ? 2 : c->item != s->item);
  if (*found < key) atomic_max(found, key);
}

CLPAD_INLINE void clpad_non_finite(clpad_self c, uint how) {
  if (CLPAD_SETTINGS(c)->seek == CLPAD_SEEK_NON_FINITE) clpad_hit(c, how);
}

CLPAD_INLINE bool clpad_take_fault(clpad_self c, uint site, uint kinds, uint object, uint reach, long4 values) {
  if (kinds & (1 << CLPAD_UNKNOWN | 1 << CLPAD_CUT)) return false;
  if (c->state.isWatching) return c->state.problem = CLPAD_STRAYED;
  if (c->state.mute == 0) {
    uint number = CLPAD_HEADER(c)->strays++;
    if (number < 16) {
      CLPAD_HEADER(c)->strayLog[number].who = (ulong4)(site, kinds, object, reach);
      CLPAD_HEADER(c)->strayLog[number].values = values;
    }
    clpad_put(c, CLPAD_STRAY, number);
  }
  if (c->state.isTraced && CLPAD_SETTINGS(c)->seek == CLPAD_SEEK_STRAY && site == CLPAD_SETTINGS(c)->seekCount)
    clpad_hit(c, CLPAD_HIT_HERE);
  return false;
}

// Watches

// The first visit, from this one on, at which a watch's value is wanted.
CLPAD_CALLED ulong clpad_due(clpad_self c, uint watch, ulong visit) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  clpad_watch own = s->watches[watch];
  ulong due = CLPAD_NEVER;
  if (c->state.isWatching) return due;
  if (c->state.inGroup && own.at && visit < own.first + own.kept) due = max(visit, own.first);
  if (s->mapAt && s->mapWatch == watch && visit <= s->mapVisit) due = min(due, s->mapVisit == CLPAD_NEVER ? visit : s->mapVisit);
  if (s->seekWatch != watch || c->state.hasHit || !(s->searches || c->state.isTraced)) return due;
  if (s->seek == CLPAD_SEEK_VISIT && visit <= s->seekCount) return min(due, s->seekCount);
  return s->seek == CLPAD_SEEK_WHEN ? visit : due;
}

// A watch leaves no mark on the trace, the faults or the count of strays.
CLPAD_INLINE void clpad_begin_watch(clpad_self c) {
  c->state.savedMute = c->state.mute;
  c->state.savedStrays = c->strays;
  c->state.wasSilent = c->isSilent;
  c->state.mute = CLPAD_UNTRACED;
  c->state.isWatching = true;
  c->state.problem = CLPAD_HAS_VALUE;
  c->strays = 0;
  c->isSilent = false;
}

CLPAD_INLINE void clpad_resume(clpad_self c) {
  c->state.mute = c->state.savedMute;
  c->strays = c->state.savedStrays;
  c->isSilent = c->state.wasSilent;
  c->state.isWatching = false;
}

CLPAD_CALLED void clpad_end_watch(clpad_self c, uint watch, ulong visit, private const void *value, uint bytes) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  private const uchar *from = (private const uchar *)value;
  clpad_watch own = s->watches[watch];
  uint status = c->state.problem;
  clpad_resume(c);
  bytes = min(bytes, (uint)own.bytes);
  if (c->state.inGroup && own.at && visit >= own.first && visit - own.first < own.kept) {
    // The group's counts of visits come first, and then a row of cells for each visit.
    ulong items = c->launch->groupSize[0] * c->launch->groupSize[1] * c->launch->groupSize[2];
    ulong cellBytes = 8 + (own.bytes + 7) / 8 * 8;
    global uchar *cell = CLPAD_AT(c, uchar, own.at + 8 * items + ((visit - own.first) * items + c->item) * cellBytes);
    *(global uint2 *)cell = (uint2)(status, bytes);
    CLPAD_ROLLED for (uint at = 0; at < bytes; at++) cell[8 + at] = from[at];
  }
  if (s->mapAt && s->mapWatch == watch && (visit == s->mapVisit || s->mapVisit == CLPAD_NEVER)) {
    global uchar *cell = CLPAD_AT(c, uchar, s->mapAt + c->state.linear * own.bytes);
    CLPAD_ROLLED for (uint at = 0; at < bytes; at++) cell[at] = status == CLPAD_HAS_VALUE ? from[at] : 0;
    if (status != CLPAD_HAS_VALUE) CLPAD_HEADER(c)->mapProblems = 1;
    if (visit == s->mapVisit || visit == 0) atomic_inc(CLPAD_HEADER(c)->mapped + c->group % 16 * 16);
  }
  bool isTrue = s->seek == CLPAD_SEEK_WHEN && status == CLPAD_HAS_VALUE && from[0];
  if (s->seekWatch == watch && (isTrue || (s->seek == CLPAD_SEEK_VISIT && visit == s->seekCount))) clpad_hit(c, CLPAD_HIT_NEXT);
}

// Writes

CLPAD_INLINE void clpad_log_write(clpad_self c, uint site, ulong offset, uint bytes, private const uchar *value) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  ulong from = max(offset, s->cellAt), to = min(offset + bytes, s->cellAt + s->cellBytes);
  if (from >= to) return;
  uint ordinal = c->state.writes++;
  if (c->state.isTraced && s->seek == CLPAD_SEEK_WRITE && ordinal == s->seekCount) clpad_hit(c, CLPAD_HIT_HERE);
  ulong number = atomic_inc(&CLPAD_HEADER(c)->writes);
  if (number < s->firstWrite || number - s->firstWrite >= s->writesKept) return;
  global clpad_write *entry = CLPAD_AT(c, clpad_write, s->writesAt + (number - s->firstWrite) * (sizeof(clpad_write) + (s->cellBytes + 7) / 8 * 8));
  entry->siteAndLaunch = (uint2)(site, c->launchIndex);
  entry->xy = (uint2)(c->id[0], c->id[1]);
  entry->zAndGroup = (uint2)(c->id[2], c->group);
  entry->itemAndBarriers = (uint2)(c->item, (uint)c->state.barriers);
  entry->ordinal = ordinal;
  entry->offset = from - s->cellAt;
  entry->bytes = to - from;
  entry->hasValue = value != 0;
  global uchar *copy = (global uchar *)(entry + 1);
  CLPAD_ROLLED for (uint at = 0; value && at < to - from; at++) copy[at] = value[from - offset + at];
  c->state.pending = value ? 0 : entry;
  c->state.pendingSkip = from - offset;
}

// An object's own numbers: whether it holds the cell, or else where its stamps are and how many bytes each covers.
CLPAD_CALLED void clpad_wrote(clpad_self c, uint site, clpad_ref ref, ulong offset, uint bytes, private const uchar *value) {
  global const ulong *own = c->launch->objects[CLPAD_OBJECT(ref)].own;
  c->state.pending = 0;
  if (c->state.mute == 0) {
    clpad_put(c, CLPAD_NUMBER, (ulong)CLPAD_OBJECT(ref) << 32 | site);
    clpad_put(c, CLPAD_NUMBER, (ulong)bytes << 40 | offset);
    clpad_put_bytes(c, CLPAD_STORE, value, value ? bytes : 0);
  }
  if (own[0]) clpad_log_write(c, site, offset, bytes, value);
  if (!CLPAD_HAS_LOCALS || !own[1] || !c->state.inGroup) return;
  // A stamp says after how many barriers a cell of local memory was first written.
  global uint *stamps = CLPAD_AT(c, uint, own[1]);
  CLPAD_ROLLED for (uint at = offset / own[2]; at * own[2] < min(offset + bytes, (ulong)CLPAD_LOCAL_BYTES); at++)
    if (stamps[at] == 0) stamps[at] = min(c->state.barriers, 0xfffffffeUL) + 1;
}

CLPAD_INLINE void clpad_touch(clpad_self c, uint site, uint operation, clpad_ref ref, ulong offset, uint bytes,
                              private const uchar *value, private clpad_note *note) {
  if ((operation & CLPAD_OPERATION) != CLPAD_READ && (c->state.mute == 0 || c->state.hearsWrites) && !c->state.isWatching)
    clpad_wrote(c, site, ref, offset, bytes, value);
}

// Called after an atomic, with the value that it left.
CLPAD_CALLED void clpad_updated(clpad_self c, ulong bits) {
  global clpad_write *entry = c->state.pending;
  if (c->state.mute == 0) clpad_put(c, CLPAD_UPDATED, bits);
  if (!entry) return;
  *(global ulong *)(entry + 1) = bits >> 8 * c->state.pendingSkip;
  entry->hasValue = 1;
  c->state.pending = 0;
}

// Local memory

CLPAD_INLINE void clpad_keep_local(clpad_self c, uint slot, local const volatile void *memory) {
  c->state.locals[slot] = (local const volatile uchar *)memory;
  c->state.localsKnown |= 1u << slot;
}

// The last work-item to arrive copies local memory while the others wait, so the kernel needs no further barrier.
CLPAD_CALLED void clpad_copy_locals(clpad_self c, uint site, ulong number) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  if (c->state.mute == 0) clpad_put(c, CLPAD_BARRIER, number);
  if (number < s->firstBarrier || number - s->firstBarrier >= s->barriersKept) return;
  global uint *arrivals = CLPAD_AT(c, uint, s->arrivalsAt) + 2 * (number - s->firstBarrier);
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(arrivals) + 1 != c->state.groupSize) return;
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  arrivals[1] = site;
  for (uint slot = 0; slot < CLPAD_LOCALS; slot++) {
    global uchar *to = CLPAD_AT(c, uchar, s->barriersAt + (number - s->firstBarrier) * s->barrierBytes + s->locals[slot].at);
    uint bytes = c->state.localsKnown >> slot & 1 ? s->locals[slot].bytes : 0;
    CLPAD_ROLLED for (uint at = 0; at < bytes; at++) to[at] = c->state.locals[slot][at];
  }
}

CLPAD_INLINE void clpad_arrive(clpad_self c, uint site) {
  if (c->state.inGroup) clpad_copy_locals(c, site, c->state.barriers);
  c->state.barriers++;
}

CLPAD_INLINE void clpad_synced(clpad_self c, uint site, uint flags, bool isSubGroup) {}
