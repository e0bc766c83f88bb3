import { differenceText } from '../../core/measure/agreement';
import { classes } from '../ui';

/** How far each output of one run is from another's. */
export const OutputDifferences = ({ differences }: { differences: Parameters<typeof differenceText>[0][] }) =>
  differences.map((difference) => (
    <div key={difference.buffer} className={classes(!difference.comparison?.passed && 'toned tone-warning')}>
      <code>{difference.buffer}</code> {differenceText(difference)}
    </div>
  ));
