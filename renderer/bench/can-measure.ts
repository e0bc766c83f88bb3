import { type Session, useSession } from '../api';

export const hasProgramAndDevice = ({ file, device }: Session) => file !== undefined && device !== undefined;

export const useCanMeasure = () => useSession((session) => hasProgramAndDevice(session) && !session.busy?.exclusive);
