import type { SourceDocument } from '../../model/document.ts';
import type { JobContext } from '../../model/job.ts';

export async function documentsIn(
  dir: string | undefined,
  context: JobContext,
): Promise<SourceDocument[] | undefined> {
  if (dir === undefined) return undefined;
  context.progress({ stage: 'Reading documents', detail: dir });
  const { readDocuments } = await import('../../generate/documents.ts');
  const { documents, skipped } = await readDocuments(dir, context.signal);
  for (const { name, reason } of skipped) context.warn(`Skipped ${name}: ${reason}`);
  return documents;
}
