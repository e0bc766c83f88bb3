// Profile: counts what each work-item does, and brings the lanes of a warp together again. docs/recorder.md explains how.
// core/profile/layout.ts mirrors the settings and the tables.

// Offsets count words. A site's range holds the first of the picks that are traced, and then how many are.
typedef struct { ulong warpWidth, hasBins, skips, rowsAt, tableAt, entries, ranges[1]; } clpad_settings;

// One warp's visit to an access, with each lane's address. For a mark: one group's visit, with each warp's lanes.
typedef struct { uint tag, siteAndBin, launch, group, warpAndObject, bytes, lanes[1]; } clpad_request;

typedef struct {
  // A hash of the group, the calls and the loop turns that led here. Lanes with equal paths run together.
  ulong path;
  // Bin 0 is for a group that is not counted.
  uint bin, warp, lane;
  // Sums, and then maxima.
  uint counts[CLPAD_COUNTS];
} clpad_state;

#include "record.cl"

#define CLPAD_SETTINGS(c) ((global const clpad_settings *)(c)->launch->settings)
#define CLPAD_PROBES 48

CLPAD_INLINE ulong clpad_mix(ulong path, ulong step) {
  path = (path ^ step) * 0x9e3779b97f4a7c15UL;
  path = (path ^ path >> 32) * 0xd6e8feb86659fd93UL;
  return path ^ path >> 32;
}

CLPAD_INLINE bool clpad_is_skipped(clpad_self c) {
  return CLPAD_SETTINGS(c)->skips && ((global const uchar *)c->memory)[c->group] == 0;
}

CLPAD_CALLED void clpad_begin(clpad_self c, uint place) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  uint bin = s->hasBins ? ((global const uchar *)c->memory)[c->group] : c->group % 255 + 1, width = s->warpWidth;
  c->state.path = clpad_mix(0x2545f4914f6cdd1dUL, (ulong)c->launchIndex << 32 | c->group);
  c->state.bin = bin;
  c->state.warp = place >> (31 - clz(width));
  c->state.lane = place & (width - 1);
#pragma unroll 1
  for (uint at = 0; at < CLPAD_COUNTS; at++) c->state.counts[at] = 0;
}

CLPAD_CALLED void clpad_end(clpad_self c) {
  if (c->state.bin == 0) return;
  volatile global uint *row = c->memory + CLPAD_SETTINGS(c)->rowsAt + 2 * CLPAD_COUNTS * c->state.bin;
#pragma unroll 1
  for (uint at = 0; at < CLPAD_COUNTS; at++, row += 2) {
    uint count = c->state.counts[at];
    if (count == 0) continue;
    if (at >= CLPAD_SUMS) {
      if (*row < count) atomic_max(row, count);
    } else if (atomic_add(row, count) > ~count) atomic_inc(row + 1);
  }
}

// Counts a visit, and adds it to the request that its path stands for. A mark has no bytes.
CLPAD_CALLED void clpad_visit(clpad_self c, uint site, uint object, uint bytes, uint address) {
  global const clpad_settings *s = CLPAD_SETTINGS(c);
  c->state.counts[site]++;
  ulong range = s->ranges[site];
  if (range == 0 || c->state.bin == 0) return;
  uint width = s->warpWidth, warp = c->state.warp;
  ulong key = clpad_mix(c->state.path, (ulong)(bytes ? warp : warp & -width) << 32 | site);
  // The word before the table says that it is full.
  volatile global uint *isFull = c->memory + s->tableAt - 1;
  if ((uint)(key >> 33) - (uint)(range >> 32) >= (uint)range || *isFull) return;
  uint tag = (uint)(clpad_mix(key, 1) >> 32) | 1, mask = s->entries - 1;
#pragma unroll 1
  for (uint tries = 0, at = key; tries < CLPAD_PROBES; tries++, at += tag) {
    volatile global clpad_request *request = (volatile global clpad_request *)(isFull + 1 + (at & mask) * (6 + width));
    uint seen = request->tag;
    if (seen == 0) seen = atomic_cmpxchg(&request->tag, 0u, tag);
    if (seen == 0) {
      request->siteAndBin = site << 8 | c->state.bin;
      request->launch = c->launchIndex;
      request->group = c->group;
      request->warpAndObject = warp << 16 | object;
      request->bytes = bytes;
    } else if (seen != tag) continue;
    if (bytes) request->lanes[c->state.lane] = address + 1;
    else atomic_inc(request->lanes + (warp & (width - 1)));
    return;
  }
  *isFull = 1;
}

#define clpad_mark(c, site) clpad_visit(c, site, 0, 0, 0)
#define clpad_count(c, site) ((c)->state.counts[site]++)
#define clpad_branch_off(c, site) ((c)->state.path = clpad_mix((c)->state.path, site))

CLPAD_INLINE void clpad_widen(private uint *range, uint low, uint high) {
  range[0] = max(range[0], ~low);
  range[1] = max(range[1], high);
}

CLPAD_INLINE void clpad_end_loop(clpad_self c, uint site, uint loop, ulong outerPath, uint turns) {
  c->state.path = outerPath;
  c->state.counts[site]++;
  clpad_widen(c->state.counts + CLPAD_LOOPS_AT + 2 * loop, turns, turns);
}

CLPAD_INLINE void clpad_touch(clpad_self c, uint site, uint operation, clpad_ref ref, ulong offset, uint bytes,
                              private const uchar *value, private clpad_note *note) {
  // Which buffer it is, counted from 1; the shift that fits its offsets into a word; and an address for it.
  global const ulong *own = c->launch->objects[CLPAD_OBJECT(ref)].own;
  if (own[0] != 0) {
    uint side = 2 * (own[0] - 1) + ((operation & CLPAD_OPERATION) == CLPAD_READ ? 0 : 1);
    c->state.counts[CLPAD_BYTES_AT + side] += bytes;
    clpad_widen(c->state.counts + CLPAD_SUMS + 2 * side, offset >> own[1], (offset + bytes - 1) >> own[1]);
  }
#if CLPAD_COPIES
  if (operation & CLPAD_BY_COPY) clpad_branch_off(c, site);
#endif
  clpad_visit(c, site, CLPAD_OBJECT(ref), bytes, own[2] + offset);
}

CLPAD_INLINE void clpad_synced(clpad_self c, uint site, uint flags, bool isSubGroup) {}
