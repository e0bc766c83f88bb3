export const measureCalls = {};
export type MeasureEvent = { kind: 'measure' };
