import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { hardenContents, hardenSession } from './hardening.ts';

const ORIGIN = 'http://127.0.0.1:4100';
const ELSEWHERE = [
  'http://127.0.0.1:41000/',
  'http://127.0.0.1:4100@example.invalid/',
  'https://127.0.0.1:4100/',
  'file:///notes.txt',
  'not an address',
];

function hardenedSession() {
  const session = {
    setPermissionRequestHandler: vi.fn(),
    setPermissionCheckHandler: vi.fn(),
    setDevicePermissionHandler: vi.fn(),
    webRequest: { onBeforeRequest: vi.fn() },
  };
  hardenSession(session, ORIGIN);
  return session;
}

test('requests reach only the engine', () => {
  const [filter] = hardenedSession().webRequest.onBeforeRequest.mock.lastCall;
  const goesOut = (url: string) => {
    const answer = vi.fn();
    filter({ url }, answer);
    return !answer.mock.lastCall[0].cancel;
  };
  const own = [`${ORIGIN}/trpc`, 'ws://127.0.0.1:4100/screen', 'data:image/png;base64,'];
  expect([...own, ...ELSEWHERE].filter(goesOut)).toEqual(own);
});

test('permissions are denied', () => {
  const session = hardenedSession();
  const answer = vi.fn();
  session.setPermissionRequestHandler.mock.lastCall[0]({}, 'media', answer);
  expect(answer).toHaveBeenCalledExactlyOnceWith(false);
  expect(session.setPermissionCheckHandler.mock.lastCall[0]({}, 'media')).toBe(false);
  expect(session.setDevicePermissionHandler.mock.lastCall[0]({})).toBe(false);
});

test.each(['will-frame-navigate', 'will-redirect'])('%s stays on the engine, and no window opens', (name) => {
  const contents = Object.assign(new EventEmitter(), { setWindowOpenHandler: vi.fn() });
  hardenContents(contents, ORIGIN);
  const goesAhead = (url: string) => {
    const preventDefault = vi.fn();
    contents.emit(name, { url, preventDefault });
    return preventDefault.mock.calls.length === 0;
  };
  expect([`${ORIGIN}/#/tasks`, 'data:text/html,', ...ELSEWHERE].filter(goesAhead)).toEqual([
    `${ORIGIN}/#/tasks`,
  ]);
  expect(contents.setWindowOpenHandler.mock.lastCall[0]({ url: ORIGIN })).toEqual({ action: 'deny' });
});
