import type { Agent, Decision } from '../model/agent.ts';
import { centreOf, type Tree, type TreeNode } from '../model/observation.ts';
import type { Selector, Solution, SolutionStep } from '../model/task.ts';

function matches(node: TreeNode, { role, name, state }: Omit<Selector, 'within' | 'nth'>): boolean {
  return (
    (role === undefined || node.role === role) &&
    (name === undefined || node.name === name) &&
    (state === undefined || node.states.includes(state))
  );
}

export function findElement(tree: Tree, selector: Selector): TreeNode | undefined {
  const { within, nth = 0 } = selector;
  const isInside = (node: TreeNode): boolean => {
    const parent = tree[node.parent];
    return !within || (parent !== undefined && (matches(parent, within) || isInside(parent)));
  };
  return tree.filter((node) => matches(node, selector) && isInside(node))[nth];
}

function decide(step: SolutionStep | undefined, tree: Tree): Decision {
  if (!step) return { action: { type: 'stop' } };
  if (step.do === 'key') return { action: { type: 'key', keys: step.keys } };
  if (step.do === 'type') return { action: { type: 'type', text: step.text } };
  if (step.do === 'act') return { action: step.action };
  if (step.do === 'give-up') return { action: { type: 'give-up' } };
  if (step.do === 'script') return { action: { type: 'wait', seconds: 0 }, script: step.script };
  const element = findElement(tree, step.target);
  if (!element)
    return { action: { type: 'give-up' }, note: `No element matches ${JSON.stringify(step.target)}.` };
  return {
    action: {
      type: 'click',
      at: centreOf(element),
      button: step.do === 'right-click' ? 'right' : 'left',
      count: step.do === 'double-click' ? 2 : 1,
    },
    note: `${element.role} ${JSON.stringify(element.name)}`,
  };
}

/** Follows a task's solution with mouse and keyboard, finding each target in the accessibility tree. */
export function referenceAgent(solution: Solution): Agent {
  let position = 0;
  return { next: ({ tree }) => Promise.resolve(decide(solution.steps[position++], tree)) };
}
