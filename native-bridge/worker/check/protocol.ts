export const checkWorkerCalls = {};
