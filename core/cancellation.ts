import type { Failure } from './outcome';

export const stopped: Failure = { status: 'cancelled', message: 'Stopped.' };
export const overtaken: Failure = { status: 'cancelled', message: 'A newer request took its place.' };
