import { Wrench } from 'lucide-react';
import type { Fix } from '../../core/outcome';
import { Button } from '../ui';
import { applyFix } from './apply-fix';

export const FixButtons = ({ fixes }: { fixes: readonly Fix[] }) =>
  fixes.map((fix) => (
    <Button key={fix.title} icon={Wrench} onClick={() => void applyFix(fix)}>
      {fix.title}
    </Button>
  ));
