/** The time of day, with the date unless it is today's. */
export function whenText(atMs: number): string {
  const date = new Date(atMs);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    ...(isToday ? { second: '2-digit' } : { month: 'short', day: 'numeric' }),
  });
}
