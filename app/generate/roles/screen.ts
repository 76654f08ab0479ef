import type { ChatMessage } from '../../model/chat.ts';
import { paragraphs, section } from './draft.ts';

export interface Screen {
  /** The accessibility tree as text, which is all that a model without vision has. */
  tree: string;
  png: Uint8Array;
}

/** The earlier turns and the present screen. Earlier screens are left out, so a long episode fits a small context. */
export function withScreen(
  history: readonly ChatMessage[],
  news: string,
  screen: Screen | undefined,
): ChatMessage[] {
  const text = paragraphs(news, section('The screen now', screen?.tree ?? 'No desktop is open.'));
  return [...history, { role: 'user', text, images: screen && [screen.png] }];
}
