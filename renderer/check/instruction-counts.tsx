import type { InstructionCounts } from '../../core/check/result';
import { formatBytes, formatCount } from '../../core/format';
import { type Column, Table } from '../ui';

export function InstructionTable({ counts: { kernel, total, counts } }: { counts: InstructionCounts }) {
  const columns: Column<(typeof counts)[number]>[] = [
    { title: kernel, mono: true, cell: ({ name }) => <span title={name}>{name}</span> },
    { title: 'Executed', align: 'right', cell: ({ count }) => formatCount(count) },
    { title: 'Moved', align: 'right', cell: ({ bytes }) => bytes && formatBytes(bytes) },
  ];
  return (
    <Table
      label={`Instructions executed by ${kernel}`}
      truncatesFirst
      columns={columns}
      rows={[{ name: 'all', count: total }, ...counts]}
    />
  );
}
