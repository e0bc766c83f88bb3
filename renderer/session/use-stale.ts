import { changeCount } from './activity';
import { useSession } from './store';

/** Whether the program has changed since `changeCount` gave this number. */
export const useIsStale = (count: number) => useSession(() => changeCount() !== count);
