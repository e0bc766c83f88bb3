export const exportWorkerCalls = {};
