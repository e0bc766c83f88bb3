import { Copy, FileWarning, X } from 'lucide-react';
import { traitsOf } from '../../core/device/traits';
import type { Json } from '../../core/outcome';
import {
  languageVersionIn,
  optionWords,
  standardOptions,
  withFlag,
  withLanguageVersion,
} from '../../core/build/standard-options';
import { macroValue, textOfValue } from '../../core/form/field-text';
import { isObject, type JsonObject } from '../../core/pad/unchecked';
import { applyPadEdits, copyText, runCommand, shownBuild, usePad, useSession } from '../api';
import { NoFile } from '../editor/no-file';
import { Button, Checkbox, Empty, IconButton, Section, Select, TextField } from '../ui';
import { AddField } from '../ui/add-field';
import './options.css';
import { PathList, pathLists } from './path-list';

const setDefine = (name: string, text?: string) =>
  void applyPadEdits([{ path: ['defines', name], value: text === undefined ? undefined : macroValue(text) }]);
const setOptions = (text: string) => void applyPadEdits([{ path: ['options'], value: text.trim() || undefined }]);

function Defines({ defines }: { defines?: Json }) {
  return (
    <Section title="Defines">
      {Object.entries(isObject(defines) ? defines : {}).map(([name, value]) => (
        <div key={name} className="form-row">
          <span className="mono truncate" title={name}>
            {name}
          </span>
          <TextField
            mono
            label={`Define ${name}`}
            value={textOfValue(value)}
            onCommit={(text) => setDefine(name, text)}
          />
          <IconButton icon={X} label={`Remove ${name}`} onClick={() => setDefine(name)} />
        </div>
      ))}
      <AddField
        label="New define"
        placeholder="Add: NAME = value"
        onAdd={(name, value) => setDefine(name, value || '1')}
      />
    </Section>
  );
}

function Compiler({ options }: { options: string }) {
  const device = useSession((session) => session.device);
  const words = optionWords(options);
  const version = languageVersionIn(words ?? []);
  const listed = device ? traitsOf(device.info).languageVersions : [];
  const versions = [
    { value: '', label: 'Default language version' },
    ...listed.map((value) => ({ value, label: `OpenCL C ${value.slice(2)}` })),
    ...(version && !listed.includes(version) ? [{ value: version, label: `${version} (not on this device)` }] : []),
  ];
  return (
    <Section title="Compiler">
      <div className="stack">
        <Select
          label="Language version"
          value={version}
          options={versions}
          disabled={!words}
          onChange={(chosen) => words && setOptions(withLanguageVersion(words, chosen))}
        />
        <TextField
          mono
          label="Build options"
          placeholder="Any build options"
          invalid={!words}
          value={options}
          onCommit={setOptions}
        />
        {standardOptions.map(({ flag, title, description }) => (
          <Checkbox
            key={flag}
            className="option-flag"
            title={flag}
            disabled={!words}
            checked={words?.includes(flag) ?? false}
            onChange={(isOn) => words && setOptions(withFlag(words, flag, isOn))}
            label={
              <span>
                {title}
                <span className="muted">{description}</span>
              </span>
            }
          />
        ))}
      </div>
    </Section>
  );
}

function Sent() {
  const stages = useSession(shownBuild)?.stages;
  if (!stages?.length) return null;
  const sent = [
    ...new Set(stages.map(({ kind, options }) => (stages.length > 1 ? `${kind}: ${options}` : options))),
  ].join('\n');
  return (
    <div className="options-sent">
      <Section
        title="Sent to the compiler"
        actions={<IconButton icon={Copy} label="Copy the options" onClick={() => void copyText(sent)} />}
      >
        <pre tabIndex={0}>{sent || '(no options)'}</pre>
      </Section>
    </div>
  );
}

export default function OptionsPanel() {
  const path = usePad((state) => state.path);
  const pad = usePad((state) => state.pad) as JsonObject | undefined;
  if (path === undefined) return <NoFile />;
  if (!pad) {
    return (
      <Empty
        icon={FileWarning}
        title="The pad cannot be read"
        action={<Button onClick={() => runCommand('file.openPad')}>Edit the pad</Button>}
      >
        Mend it as text, and its options come back here.
      </Empty>
    );
  }
  const lists = pad.binary === undefined ? (Object.keys(pathLists) as (keyof typeof pathLists)[]) : [];
  return (
    <>
      <div key={path} className="scroll options-form">
        <Defines defines={pad.defines} />
        {lists.map((name) => (
          <PathList key={name} name={name} written={pad[name]} />
        ))}
        <Compiler options={textOfValue(pad.options)} />
      </div>
      <Sent />
    </>
  );
}
