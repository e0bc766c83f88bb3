import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../ui';

export const Working = ({ title, children }: { title: string; children?: ReactNode }) => (
  <Empty icon={LoaderCircle} title={title}>
    {children}
  </Empty>
);
