import { ChevronRight, ListChecks } from 'lucide-react';
import { memo } from 'react';
import { create } from 'zustand';
import { imageChannelTypes, imageOrders } from '../../core/data/image';
import type { FormBuffer, FormField } from '../../core/plan/form';
import { listOfText, textOfValue } from '../../core/form/field-text';
import { describeData } from '../../core/form/launch-edits';
import { isObject } from '../../core/pad/unchecked';
import { classes, Select } from '../ui';
import { DataRows } from './data-rows';
import { useField } from './field';
import { GuessMark, Row, TextRow } from './rows';

const useOpenCards = create<Record<string, boolean>>(() => ({}));

function ImageRow({ buffer: { name, seed }, image }: { buffer: FormBuffer; image: FormField }) {
  const field = useField(image, seed);
  const format = { order: 'RGBA', channelType: 'FLOAT', ...(isObject(field.value) ? field.value : {}) };
  return (
    <>
      <Row name="Channels" label={`${name} format`} field={{ ...field, reset: undefined }}>
        <Select
          label={`${name} channel order`}
          value={format.order}
          options={imageOrders}
          onChange={(order) => field.set({ ...format, order })}
        />
      </Row>
      <Row name="Stored as">
        <Select
          label={`${name} channel type`}
          value={format.channelType}
          options={imageChannelTypes}
          onChange={(channelType) => field.set({ ...format, channelType })}
        />
      </Row>
    </>
  );
}

export const BufferCard = memo(function BufferCard({ buffer, names }: { buffer: FormBuffer; names: string[] }) {
  const { name, seed, image } = buffer;
  const otherBuffers = names.filter((other) => other !== name);
  const type = useField(buffer.type, seed);
  const shape = useField(buffer.shape, seed);
  const init = useField(buffer.init, seed);
  const expect = useField(buffer.expect, seed);
  const isInvalid = [type, shape, init, expect].some((field) => field.isInvalid);
  const isOpen = useOpenCards((cards) => cards[name]) ?? isInvalid;
  const was = shape.was ?? type.was ?? init.was;
  const extents = textOfValue(shape.resolved ?? shape.value);
  const summary = [textOfValue(type.value) + (extents && `[${extents}]`), describeData(init.value)]
    .filter(Boolean)
    .join(' · ');

  return (
    <div className={classes('buffer-card', isOpen && 'is-open')}>
      <button
        type="button"
        className="buffer-head"
        aria-expanded={isOpen}
        title={summary}
        onClick={() => useOpenCards.setState({ [name]: !isOpen })}
      >
        <ChevronRight />
        <span className={classes('mono truncate', isInvalid && 'toned tone-danger')}>{name}</span>
        <span className={classes('truncate grow', was === undefined ? 'muted' : 'changed-summary')}>{summary}</span>
        {isObject(expect.value) && <ListChecks role="img" aria-label="checked" className="muted" />}
        {(shape.isGuess || init.isGuess) && <GuessMark was={was} />}
      </button>
      {isOpen && (
        <div className="buffer-body">
          {image ? (
            <ImageRow buffer={buffer} image={image} />
          ) : (
            <TextRow name="Type" label={`${name} type`} field={type} parse={String} />
          )}
          <TextRow
            name="Shape"
            label={`${name} shape`}
            title="Counts of elements, slowest first"
            field={shape}
            parse={listOfText}
          />
          <DataRows buffer={name} purpose="init" field={init} otherBuffers={otherBuffers} />
          <DataRows buffer={name} purpose="expect" field={expect} otherBuffers={otherBuffers} />
        </div>
      )}
    </div>
  );
});
