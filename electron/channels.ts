export const channels = { call: 'clpad:call', event: 'clpad:event', drop: 'clpad:drop' };
