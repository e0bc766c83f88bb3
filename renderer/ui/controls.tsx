import { ChevronDown, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { classes } from './classes';
import { commitDraft, offerDraft } from './draft';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'ghost';
  icon?: LucideIcon;
}

export function Button({ variant = 'default', icon: Icon, className, children, ...rest }: ButtonProps) {
  // Drawing an icon again costs more than the rest of the button.
  const icon = useMemo(() => Icon && <Icon />, [Icon]);
  return (
    <button type="button" className={classes('push-button', `is-${variant}`, className)} {...rest}>
      {icon}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return (
    <Button variant="ghost" className={classes('is-icon', className)} aria-label={label} title={label} {...rest} />
  );
}

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  title?: string;
  disabled?: boolean;
}

interface ChoiceProps<Value extends string> {
  /** The name that a screen reader gives. */
  label: string;
  value: Value;
  options: readonly (Value | Choice<Value>)[];
  onChange: (value: Value) => void;
  disabled?: boolean;
  className?: string;
}

const asChoice = <Value extends string>(option: Value | Choice<Value>): Choice<Value> =>
  typeof option === 'string' ? { value: option, label: option } : option;

export function Select<Value extends string>(props: ChoiceProps<Value> & { icon?: LucideIcon; title?: string }) {
  const { label, value, options, onChange, disabled, className, icon: Icon, title } = props;
  return (
    <span className={classes('select', className)}>
      {Icon && <Icon className="select-icon" />}
      <select
        className="field"
        aria-label={label}
        title={title}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map(asChoice).map(({ label: text, ...option }) => (
          <option key={option.value} {...option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown className="select-arrow" />
    </span>
  );
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
  disabled,
  className,
}: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={classes('segmented', className)}>
      {options.map(asChoice).map((option) => (
        <label key={option.value} title={option.title}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={disabled || option.disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange' | 'ref'> {
  label: string;
  value: string;
  /** Called on Enter or blur, when something was typed. Escape drops the change. */
  onCommit?: (text: string) => void;
  /** Called on every key instead, as a search box needs. */
  onChange?: (text: string) => void;
  invalid?: boolean;
  mono?: boolean;
}

export function TextField({ label, value, onCommit, onChange, invalid, mono, className, ...rest }: TextFieldProps) {
  const [draft, setDraft] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const hadDraft = useRef(false);
  // A guess that arrives just after Tab would drop the selection, and the next key would be added to it.
  useLayoutEffect(() => {
    if (!onChange && !hadDraft.current && document.activeElement === input.current) input.current?.select();
  }, [onChange, value]);
  useLayoutEffect(() => {
    hadDraft.current = draft !== undefined;
  }, [draft]);
  useLayoutEffect(() => {
    if (draft === undefined) return undefined;
    return offerDraft(() => {
      setDraft(undefined);
      onCommit?.(draft);
    });
  }, [draft, onCommit]);
  return (
    <input
      ref={input}
      className={classes('field', mono && 'mono', className)}
      aria-label={label}
      aria-invalid={invalid}
      data-draft={draft === undefined ? undefined : ''}
      value={draft ?? value}
      onChange={(event) => (onChange ?? setDraft)(event.target.value)}
      onBlur={commitDraft}
      onKeyDown={({ key }) => {
        if (key === 'Enter') commitDraft();
        if (key === 'Escape') setDraft(undefined);
      }}
      {...rest}
    />
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, onChange, title, className, ...rest }: CheckboxProps) {
  return (
    <label className={classes('checkbox', className)} title={title}>
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {label}
    </label>
  );
}
