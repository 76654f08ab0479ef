import { type Action, Proofdesk } from 'proofdesk';

await using desk = await Proofdesk.open({ workspace: 'my-workspace' });
const { accepted } = await desk.generate({ count: 2, apps: ['editor'] });

for (const task of accepted) {
  // Ask your model here. It gets `instruction`, `observation.png` and `observation.tree`.
  const actions: Action[] = [
    { type: 'type', text: 'Hello' },
    { type: 'key', keys: 'ctrl+s' },
  ];
  const { outcome } = await desk.play(task, { name: 'mine', act: () => actions.shift() ?? { type: 'stop' } });
  console.log(desk.task(task).instruction, outcome.status);
}
