// One scale on which arithmetic and memory can be ranked: roughly, cycles of one NVIDIA multiprocessor.
import type { SharedSpace } from './result';

/** It starts four warps' operations in a cycle. */
export const operationCost = 0.25;

/** For one sector, pass or address. A sector costs more from the card's memory, and less from a cache. */
export const unitCost: Record<SharedSpace, number> = { global: 1, local: 1, constant: 0.5 };
