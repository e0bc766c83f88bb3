export const channels = { startup: 'clpad:startup', call: 'clpad:call', event: 'clpad:event', drop: 'clpad:drop' };
