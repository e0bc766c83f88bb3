export const measureWorkerCalls = {};
