import type { Api } from '../../../core/contract/call';
import type { Driver } from '../driver';
import type { exportWorkerCalls } from './protocol';

export const exportAnswers = (_driver: Driver): Api<typeof exportWorkerCalls> => ({});
