import { FolderOpen } from 'lucide-react';
import type { Json } from '../../core/outcome';
import { listOfText, numberOfText, textOfValue, valueOfText } from '../../core/form/field-text';
import { type DataKind, dataKindOf, dataKinds, toleranceKeys, withDataKind } from '../../core/form/launch-edits';
import { isObject } from '../../core/pad/unchecked';
import { choosePadPath } from '../session/pad';
import { IconButton, Select, TextField } from '../ui';
import type { Field } from './field';
import { Row } from './rows';

const kinds: Record<DataKind, { label: string; part: string; hint: string; parse: (text: string) => Json }> = {
  fill: { label: 'One value', part: 'value', hint: 'for every element', parse: valueOfText },
  values: { label: 'A list', part: 'values', hint: 'every value, flat', parse: listOfText },
  range: { label: 'A range', part: 'start, step', hint: 'start, step', parse: listOfText },
  random: { label: 'Random', part: 'low, high', hint: 'low, high', parse: listOfText },
  expr: { label: 'An expression', part: 'of the index i, or of x, y and z', hint: 'such as sin(x) * y', parse: String },
  file: { label: 'A file…', part: 'file', hint: '.npy, .csv, .png or .bin', parse: String },
  buffer: { label: 'Another buffer', part: 'buffer', hint: '', parse: String },
};

const toleranceTitles = {
  rtol: 'Relative tolerance.',
  atol: 'Absolute tolerance.',
  ulp: 'Tolerance in units of the last place.',
};

const chooseDataFile = () => choosePadPath({ filters: [{ name: 'Data', extensions: ['npy', 'csv', 'png', 'bin'] }] });

interface DataRowsProps {
  buffer: string;
  purpose: 'init' | 'expect';
  field: Field;
  otherBuffers: string[];
}

/** A buffer's starting data, or its expected result. */
export function DataRows({ buffer, purpose, field, otherBuffers }: DataRowsProps) {
  const data = isObject(field.value) ? field.value : {};
  const kind = field.written === undefined && data.fill === 0 ? undefined : dataKindOf(data);
  const label = `${buffer} ${purpose}`;
  const offered = dataKinds.filter((other) => other !== 'buffer' || (purpose === 'expect' && otherBuffers.length > 0));

  const setKey = (key: string, value: Json | undefined) => {
    const entries = Object.entries({ ...data, [key]: value }).filter(
      (entry): entry is [string, Json] => entry[1] !== undefined,
    );
    field.set(Object.fromEntries(entries));
  };
  const changeKind = async (chosen: DataKind | '') => {
    if (chosen === '') return field.set(purpose === 'init' && field.isGuess ? { fill: 0 } : undefined);
    const value = chosen === 'file' ? await chooseDataFile() : chosen === 'buffer' ? otherBuffers[0] : undefined;
    if (chosen !== 'file' || value) field.set(withDataKind(data, chosen, value));
  };
  const optionalNumber = (key: string, placeholder: string) => (
    <TextField
      mono
      label={`${label} ${key}`}
      placeholder={placeholder}
      value={textOfValue(data[key])}
      onCommit={(text) => setKey(key, text.trim() ? numberOfText(text) : undefined)}
    />
  );

  return (
    <>
      <Row name={purpose === 'init' ? 'Starts as' : 'Expect'} label={label} field={{ ...field, reset: undefined }}>
        <Select
          label={label}
          value={kind ?? ''}
          options={[
            { value: '', label: purpose === 'init' ? 'Zeros' : 'Not checked' },
            ...offered.map((value) => ({ value, label: kinds[value].label })),
          ]}
          onChange={(chosen) => void changeKind(chosen)}
        />
      </Row>
      <div className="data-details">
        {kind && (
          <Row name={kinds[kind].part} isWide={kind === 'expr' || kind === 'values' || kind === 'file'}>
            {kind === 'buffer' ? (
              <Select
                label={`${label} buffer`}
                value={textOfValue(data.buffer)}
                options={otherBuffers}
                onChange={(name) => setKey(kind, name)}
              />
            ) : (
              <TextField
                mono
                label={`${label} ${kind}`}
                title={textOfValue(data[kind])}
                placeholder={kinds[kind].hint}
                invalid={field.isInvalid}
                value={textOfValue(data[kind])}
                onCommit={(text) => setKey(kind, kinds[kind].parse(text))}
              />
            )}
            {kind === 'file' && (
              <IconButton
                icon={FolderOpen}
                label={`Choose a file for ${label}`}
                onClick={() => void changeKind('file')}
              />
            )}
          </Row>
        )}
        {kind === 'random' && <Row name="seed">{optionalNumber('seed', 'default')}</Row>}
        {kind &&
          purpose === 'expect' &&
          toleranceKeys.map((key) => (
            <Row key={key} name={key} title={`${toleranceTitles[key]} With no tolerance, the result must be exact.`}>
              {optionalNumber(key, '0')}
            </Row>
          ))}
      </div>
    </>
  );
}
