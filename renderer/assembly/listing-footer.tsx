import { Fragment } from 'react';
import { formatCount, plural } from '../../core/format';
import { categoryNames } from '../../core/nvidia/listing';
import type { Display } from '../../core/nvidia/listing-reader';
import { fileName } from '../../core/pad/names';
import { isSameFile, useDocuments } from '../api';
import { currentFocus, revealOrigin, useFocus } from './link';

/** The focused instruction's line, and the calls that it was inlined into, unless the source editor says it all. */
function InlineTrail() {
  const origins = useFocus((state) => currentFocus(state)?.origins) ?? [];
  const activeFile = useDocuments(({ active }) => active);
  if (origins.length === 1 && isSameFile(origins[0]?.file, activeFile)) return null;
  return (
    <span className="inline-trail truncate">
      {origins.map((origin, index) => (
        <Fragment key={index}>
          {index > 0 && ' in '}
          <button type="button" title={origin.file} onClick={() => revealOrigin(origin)}>
            {fileName(origin.file)}:{origin.line}
          </button>
        </Fragment>
      ))}
    </span>
  );
}

export function ListingFooter({ mix }: Pick<Display, 'mix'>) {
  const total = mix.reduce((sum, { count }) => sum + count, 0);
  const share = (count: number) => `${Math.round((100 * count) / total) || '<1'}%`;
  return (
    <div className="listing-footer">
      <details hidden={total === 0}>
        <summary title="The instruction mix, as the code stands: a loop's body counts once">
          {plural(total, 'instruction')}
          <span className="mix-bar">
            {mix.map(({ category, count }) => (
              <i
                key={category}
                className={`mix-${category}`}
                style={{ flexGrow: count }}
                title={`${categoryNames[category]}: ${share(count)}`}
              />
            ))}
          </span>
        </summary>
        <ul aria-label="Instruction mix">
          {mix.map(({ category, count }) => (
            <li key={category} className="row">
              <i className={`mix-${category}`} />
              <span className="grow truncate">{categoryNames[category]}</span>
              <span>{formatCount(count)}</span>
              <span className="muted">{share(count)}</span>
            </li>
          ))}
        </ul>
      </details>
      <InlineTrail />
    </div>
  );
}
