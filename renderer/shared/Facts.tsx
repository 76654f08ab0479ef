import { Fragment, type ReactNode } from 'react';
import classes from './Facts.module.css';

/** Names and their values. A fact whose value is undefined is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== undefined && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

/** Text whose spaces and line ends matter. */
export function Verbatim({ children }: { children: string }) {
  return <pre className={classes.verbatim}>{children === '' ? <i>empty</i> : children}</pre>;
}
