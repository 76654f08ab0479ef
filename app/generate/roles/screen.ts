import type { Decision } from '../../model/agent.ts';
import type { ChatMessage } from '../../model/chat.ts';
import type { Observation } from '../../model/observation.ts';
import { referenceAgent } from '../../policy/reference.ts';
import { type ScreenStep, treeText } from '../authoring/index.ts';
import { paragraphs, section } from './draft.ts';

/** The earlier turns and the present screen. Earlier screens are left out, so a long episode fits a small context. */
export function withScreen(history: readonly ChatMessage[], news: string, screen: Observation | undefined) {
  const text = paragraphs(
    news,
    section('The screen now', screen ? treeText(screen.tree) : 'No desktop is open.'),
  );
  return [...history, { role: 'user', text, images: screen && [screen.png] }] satisfies ChatMessage[];
}

/** The action that a step means on this screen. It is `give-up`, with a note, where no element matches. */
export function resolve(step: ScreenStep, screen: Observation, signal: AbortSignal): Promise<Decision> {
  return referenceAgent({ steps: [step] }).next(screen, signal);
}
