import { SearchX } from 'lucide-react';
import { describeDevices, type PropertyRow, type ValueItem } from '../../core/device/describe';
import type { Device } from '../../core/device/device';
import { classes, Empty } from '../ui';
import { useDevicesView } from './store';

function Value({ items }: { items?: ValueItem[] }) {
  if (!items) return <span className="muted">not reported</span>;
  return (
    <span className={classes('property-items', items.length > 1 && 'is-list')}>
      {items.map(({ text, isDistinct }, index) =>
        isDistinct ? <mark key={index}>{text}</mark> : <span key={index}>{text}</span>,
      )}
    </span>
  );
}

function Row({ row: { name, label, values, differs } }: { row: PropertyRow }) {
  return (
    <tr>
      <th scope="row" title={name}>
        {differs && (
          <span role="img" aria-label="Differs:" className="property-differs">
            ≠
          </span>
        )}
        {label}
      </th>
      {values.map((items, column) => (
        <td key={column}>
          <Value items={items} />
        </td>
      ))}
      {values.length === 1 && <td className="property-name mono muted">{name}</td>}
    </tr>
  );
}

export function PropertyTable({ devices }: { devices: Device[] }) {
  const { search, onlyDifferences } = useDevicesView();
  const isComparing = devices.length > 1;
  const groups = describeDevices(
    devices.map(({ info }) => info),
    { search, onlyDifferences: isComparing && onlyDifferences },
  );
  if (groups.length === 0) {
    return search.trim() ? (
      <Empty icon={SearchX} title={`No property matches “${search}”`}>
        Try a word from a name or a value, such as “local” or “fp64”.
      </Empty>
    ) : (
      <Empty title="These devices report the same properties" />
    );
  }
  return (
    <div className="fill scroll" role="group" aria-label="Properties" tabIndex={0}>
      <table className="table properties">
        <thead>
          <tr>
            <th scope="col">Property</th>
            {devices.map(({ index, name }) => (
              <th key={index} scope="col" className="truncate">
                {isComparing ? name : 'Value, from the driver'}
              </th>
            ))}
            {!isComparing && <th scope="col">Name in the specification</th>}
          </tr>
        </thead>
        {groups.map(({ title, rows }) => (
          <tbody key={title}>
            <tr>
              <th scope="rowgroup" colSpan={3}>
                {title}
              </th>
            </tr>
            {rows.map((row) => (
              <Row key={row.name} row={row} />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
