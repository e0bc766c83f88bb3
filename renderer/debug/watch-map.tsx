import { Bug, LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { suitedViewer } from '../../core/data/view/defaults';
import { itemAt, itemText } from '../../core/debug/items';
import type { WatchMap, WatchTable } from '../../core/debug/result';
import { formatCount } from '../../core/format';
import { elementCount } from '../../core/types/cl-type';
import { useSummary } from '../buffers/reads';
import type { Shown as ShownBuffer, ViewState } from '../buffers/store';
import { ChosenViewer, LanePicker, ViewerPicker } from '../buffers/viewers';
import { Button, Checkbox, Empty, PanelBar, Select } from '../ui';
import { chooseItem } from './actions';
import { Counter } from './counter';
import { ask } from './requests';
import { useDebug } from './store';

type Part = 'values' | 'visits';

function MapView({ held, part, controls }: { held: WatchMap; part: Part; controls: ReactNode }) {
  const [saved, save] = useState<ViewState>({});
  const viewer = useDebug((state) => state.mapViewer);
  const { launch, runId, reached, hasProblems } = held;
  const { name: buffer, result } = held[part];
  const shown: ShownBuffer = {
    key: buffer,
    result,
    target: { type: result.layout, shape: result.shape },
    state: { ...saved, viewer: viewer ?? suitedViewer(result), contents: 'after' },
    numbers: { runId, buffer, view: 'after' },
    update(changes) {
      if (changes.viewer) useDebug.setState({ mapViewer: changes.viewer });
      save((before) => ({ ...before, ...changes }));
    },
  };
  const summarised = useSummary(shown);
  const picked = saved.cursor && itemAt(saved.cursor.index, launch);
  const missing = elementCount(launch.global) - reached;
  const zeros = [
    missing > 0 && `${formatCount(missing)} work-items did not make this visit`,
    hasProblems && 'The watch read out of bounds or divided by zero in some work-items',
  ].filter(Boolean);
  return (
    <>
      <PanelBar>
        {controls}
        <ViewerPicker shown={shown} />
        <LanePicker shown={shown} />
        <span className="grow" />
        {picked && (
          <Button icon={Bug} onClick={() => chooseItem(picked, launch.index)}>
            Item {itemText(picked, launch.rank)}
          </Button>
        )}
      </PanelBar>
      {part === 'values' && zeros.length > 0 && <p className="debug-line muted">{zeros.join('. ')}. They show as 0.</p>}
      <ChosenViewer shown={shown} summarised={summarised} />
    </>
  );
}

export function WatchMapView({ table, extent }: { table: WatchTable; extent: ReactNode }) {
  const map = useDebug((state) => state.map);
  const held = useDebug((state) => state.heldMap);
  const [part, setPart] = useState<Part>('values');
  if (!map || !held)
    return (
      <>
        <PanelBar>{extent}</PanelBar>
        <Empty icon={LoaderCircle} title="Recording…" />
      </>
    );
  const most = Number(held.visits.result.summary.max ?? 0);
  const chooseVisit = (visit: number | 'last') => ask({ map: { ...map, visit } });
  const controls = (
    <>
      {extent}
      <Select<Part>
        label="Contents"
        value={part}
        options={[
          { value: 'values', label: 'Values' },
          { value: 'visits', label: 'Visits', title: 'How often each work-item reached the line' },
        ]}
        onChange={setPart}
      />
      {part === 'values' && (most > 1 || map.visit !== 0) && (
        <>
          <Checkbox
            label="Last visit"
            checked={map.visit === 'last'}
            onChange={(isLast) => chooseVisit(isLast ? 'last' : 0)}
          />
          {map.visit !== 'last' && <Counter label="visit" value={map.visit} count={most} onChange={chooseVisit} />}
        </>
      )}
    </>
  );
  return (
    <MapView
      key={JSON.stringify([part, table.type.name, held.values.result.layout.name, held.launch.global])}
      {...{ held, part, controls }}
    />
  );
}
