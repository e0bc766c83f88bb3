import { type SyntheticEvent, useState } from 'react';
import { plural } from '../../core/format';
import { secondsOfText } from '../../core/form/field-text';
import type { Command } from '../frame/registry';
import { Button, TextField } from '../ui';
import { closeDialog, Dialog, showDialog } from '../ui/dialog';
import { useRunSettings } from './store';

const presetsSeconds = [5, 30, 120, 600, 3600];

function TimeLimitDialog() {
  const [text, setText] = useState(String(useRunSettings((settings) => settings.timeoutSeconds)));
  const [wasRefused, setRefused] = useState(false);
  const timeoutSeconds = secondsOfText(text);
  const isInvalid = wasRefused && timeoutSeconds === undefined;
  function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (timeoutSeconds === undefined) return setRefused(true);
    useRunSettings.setState({ timeoutSeconds });
    closeDialog();
  }
  return (
    <Dialog label="Time limit">
      <form className="stack" onSubmit={submit}>
        <h2>Time limit</h2>
        <p className="muted">A build or a run that takes longer is stopped.</p>
        <div className="row">
          <TextField mono className="grow" label="Seconds" invalid={isInvalid} value={text} onChange={setText} />
          <span>seconds</span>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button variant="primary" type="submit">
            Set
          </Button>
        </div>
        {isInvalid && (
          <p className="toned tone-danger" role="alert">
            Enter a number above zero, such as 45 or 0.5.
          </p>
        )}
      </form>
    </Dialog>
  );
}

export function timeLimitCommands(): Command[] {
  const place = { menu: 'Run', group: '8', submenu: 'Time Limit' } as const;
  const chosen = useRunSettings.getState().timeoutSeconds;
  const isPreset = presetsSeconds.includes(chosen);
  return [
    ...presetsSeconds.map((timeoutSeconds) => ({
      ...place,
      id: `run.timeLimit.${timeoutSeconds}`,
      title: timeoutSeconds < 60 ? plural(timeoutSeconds, 'second') : plural(timeoutSeconds / 60, 'minute'),
      checked: () => chosen === timeoutSeconds,
      run: () => useRunSettings.setState({ timeoutSeconds }),
    })),
    {
      ...place,
      id: 'run.timeLimit.other',
      title: isPreset ? 'Other…' : `Other (${chosen} s)…`,
      checked: () => !isPreset,
      run: () => showDialog(<TimeLimitDialog />),
    },
  ];
}
