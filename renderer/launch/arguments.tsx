import { memo } from 'react';
import type { Json } from '../../core/outcome';
import type { FormArg } from '../../core/plan/form';
import { addressingModes, filterModes } from '../../core/types/sampler';
import type { StructType } from '../../core/types/cl-type';
import { numberOfText, textOfValue, valueOfText } from '../../core/form/field-text';
import { memberOf, scalarSort, withMember } from '../../core/form/launch-edits';
import { isObject } from '../../core/pad/unchecked';
import { Checkbox, Select, TextField } from '../ui';
import { type Field, useField } from './field';
import { Row, TextRow } from './rows';

interface ArgumentProps {
  name: string;
  title: string;
  isCode: boolean;
  field: Field;
}

const objectIn = ({ value }: Field) => (isObject(value) ? value : {});

function StructArgument({ type, ...row }: ArgumentProps & { type: StructType }) {
  const { value, set } = row.field;
  return (
    <>
      <Row {...row}>
        <span className="mono muted truncate">{type.name}</span>
      </Row>
      {type.fields.map((member, index) => (
        <Row key={member.name} name={`.${member.name}`} title={`${member.type.name} ${member.name}`} isCode>
          <TextField
            mono
            className={row.field.isGuess ? 'is-guess' : undefined}
            label={`${row.name}.${member.name}`}
            invalid={row.field.isInvalid}
            value={textOfValue(memberOf(value, member.name, index))}
            onCommit={(text) => set(withMember(type, value, member.name, valueOfText(text)))}
          />
        </Row>
      ))}
    </>
  );
}

function LocalArgument(row: ArgumentProps) {
  const size = objectIn(row.field);
  const unit = 'bytes' in size ? 'bytes' : 'count';
  return (
    <Row {...row}>
      <TextField
        mono
        label={row.name}
        invalid={row.field.isInvalid}
        value={textOfValue(size[unit])}
        onCommit={(text) => row.field.set(text.trim() ? { [unit]: numberOfText(text) } : undefined)}
      />
      <Select
        className="unit-select"
        label={`${row.name} unit`}
        value={unit}
        options={[{ value: 'count', label: 'items' }, 'bytes']}
        onChange={(other) => row.field.set({ [other]: size[unit] ?? 1 })}
      />
    </Row>
  );
}

function SamplerArgument(row: ArgumentProps) {
  const sampler = { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest', ...objectIn(row.field) };
  const change = (part: Record<string, Json>) => row.field.set({ ...sampler, ...part });
  return (
    <Row
      {...row}
      below={
        <div className="row sampler-rest">
          <Select
            label={`${row.name} filter`}
            value={sampler.filter}
            options={filterModes}
            onChange={(filter) => change({ filter })}
          />
          <Checkbox
            label="0 to 1"
            title="Normalised coordinates"
            checked={sampler.normalized}
            onChange={(normalized) => change({ normalized })}
          />
        </div>
      }
    >
      <Select
        label={`${row.name} addressing`}
        value={sampler.addressing}
        options={addressingModes}
        onChange={(addressing) => change({ addressing })}
      />
    </Row>
  );
}

/** No buffer can have this name, so it stands for a null pointer. */
const nullChoice = '';

function BufferArgument({ buffers, ...row }: ArgumentProps & { buffers: string[] }) {
  const { value = row.name, set } = row.field;
  const chosen = value === null ? nullChoice : textOfValue(value);
  const names = [...new Set([...buffers, chosen])].filter((name) => name !== nullChoice);
  return (
    <Row {...row}>
      <Select
        label={row.name}
        value={chosen}
        options={[...names.map((name) => ({ value: name, label: `→ ${name}` })), { value: nullChoice, label: 'null' }]}
        onChange={(name) => set(name === nullChoice ? null : name)}
      />
    </Row>
  );
}

export interface FormNames {
  vars: string[];
  buffers: string[];
}

export const Argument = memo(function Argument({
  item: { arg, field: formField },
  names,
}: {
  item: FormArg;
  names: FormNames;
}) {
  const field = useField(formField);
  const row = { name: arg.name, title: `${arg.type} ${arg.name}`, isCode: true, field };
  switch (arg.kind) {
    case 'value': {
      if (arg.valueType.kind === 'struct') return <StructArgument {...row} type={arg.valueType} />;
      const takesVar = field.written === undefined && names.vars.includes(arg.name);
      return (
        <TextRow {...row} field={takesVar ? { ...field, value: arg.name } : field} slider={scalarSort(arg.valueType)} />
      );
    }
    case 'local':
      return <LocalArgument {...row} />;
    case 'sampler':
      return <SamplerArgument {...row} />;
    case 'buffer':
    case 'image':
      return <BufferArgument {...row} buffers={names.buffers} />;
    case 'unsupported':
      return (
        <Row {...row}>
          <span className="toned tone-warning">{arg.reason}</span>
        </Row>
      );
  }
});
