import { expect, test } from 'vitest';
import { openTestServices } from '../testing/services.ts';
import { terminalTask, typeInTerminal, xClient } from '../testing/terminal.ts';

const MUTE_BUS =
  `rm /tmp/runtime/bus; setsid perl -MIO::Socket::UNIX -e '$s=IO::Socket::UNIX->new(Local=>"/tmp/runtime/bus",Listen=>9); sleep 999' & ` +
  'sleep 0.2; kill $(grep -lx dbus-daemon /proc/*/comm | cut -d/ -f3)';

test.each([
  ['swaps the bus for one that never answers', MUTE_BUS],
  ['grabs the screen server', xClient('pack("Cxv",36,1)')],
  ['stops every process', 'kill -STOP -1'],
  ['keeps the processors busy', 'for i in $(seq 100); do sh -c "while :; do :; done" & done'],
  ['prints without end', 'yes'],
])('an agent fails when it %s', async (_, command) => {
  await using services = await openTestServices({ size: 1 });
  expect((await typeInTerminal(services, terminalTask(), command)).outcome.status).toBe('fail');
});
