import { memo, useDeferredValue } from 'react';
import { formatBytes, plural } from '../../core/format';
import { traitsOf } from '../../core/device/traits';
import type { KernelOccupancy } from '../../core/nvidia/kernel-launch';
import { formatOccupancy, largestGroup } from '../../core/nvidia/occupancy';
import { bestGroupSizes, describeFill, describeLimiters, nextSteps } from '../../core/nvidia/occupancy-advice';
import { useSession } from '../api';
import { Section } from '../ui';
import { OccupancyChart } from './occupancy-chart';

const sizeSources = { required: 'required', launch: 'from the launch', assumed: 'assumed: the driver picks' };

export const OccupancySection = memo(function OccupancySection({
  occupancy,
  compiler,
}: {
  occupancy: KernelOccupancy;
  compiler: 'driver' | 'offline';
}) {
  const { architecture, launch, demand, result } = occupancy;
  const computeUnits = useSession(({ device }) =>
    device && compiler === 'driver' ? traitsOf(device.info).computeUnits : undefined,
  );
  // The figures are painted first, and the charts follow.
  const charted = useDeferredValue(occupancy);
  const isFull = result.activeWarps === result.maxWarps;
  const warpsPerGroup = result.activeWarps / result.activeGroups;
  const facts = [
    ['Group size', `${launch.groupSize} (${sizeSources[launch.groupSizeFrom]})`],
    [
      'Local memory',
      launch.dynamicLocalBytes > 0 &&
        `${formatBytes(demand.localBytes)}, of which ${formatBytes(launch.dynamicLocalBytes)} in arguments`,
    ],
    ['Best sizes', bestGroupSizes(architecture, demand).join(', ') || 'none'],
    ['Largest group', String(largestGroup(architecture.name, demand.registers))],
    ['Fills the GPU', launch.groups !== undefined && describeFill(launch.groups, result, computeUnits)],
  ] as const;
  return (
    <Section
      title="Occupancy"
      actions={
        <span
          className="source-note"
          title="Calculated from the hardware's limits. More is not always faster: the sweep measures it."
        >
          theoretical
        </span>
      }
    >
      <div className="stack">
        <div className="occupancy-head" role="group" aria-label="Theoretical occupancy">
          <b>{formatOccupancy(result)}</b>
          <span>
            {isFull
              ? 'Every warp slot is in use'
              : `${result.activeGroups === 0 ? 'Cannot launch: out of' : 'Limited by'} ${describeLimiters(result)}`}
          </span>
        </div>
        <div>
          <div className="warp-slots" aria-hidden>
            {Array.from({ length: result.activeGroups }, (_, group) => (
              <i key={group} style={{ width: `${(100 * warpsPerGroup) / result.maxWarps}%` }} />
            ))}
            {result.activeWarps < result.maxWarps && <i className="is-free" />}
          </div>
          <p className="source-note">
            {plural(result.activeGroups, 'group')}, {result.activeWarps} of {result.maxWarps} warps per compute unit
          </p>
        </div>
        {!isFull &&
          nextSteps(architecture, demand, launch.groupSizeFrom !== 'required').map((step) => <p key={step}>{step}</p>)}
        <div className="occupancy-charts">
          <OccupancyChart occupancy={charted} varied="registers" />
          <OccupancyChart occupancy={charted} varied="groupSize" />
          <OccupancyChart occupancy={charted} varied="localBytes" />
        </div>
        <dl className="facts">
          {facts.map(
            ([term, text]) =>
              text && (
                <div key={term}>
                  <dt>{term}</dt>
                  <dd>{text}</dd>
                </div>
              ),
          )}
        </dl>
      </div>
    </Section>
  );
});
