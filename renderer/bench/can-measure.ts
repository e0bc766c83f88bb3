import { isOccupied, type Session, useSession } from '../api';

export const hasProgramAndDevice = ({ file, device }: Session) => file !== undefined && device !== undefined;

export const useCanMeasure = () => useSession((session) => hasProgramAndDevice(session) && !isOccupied(session));
