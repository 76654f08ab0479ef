import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Episode } from '../model/episode.ts';
import type { Proof } from '../model/proof.ts';
import type { Task } from '../model/task.ts';
import { Workspace } from '../store/workspace.ts';
import { VerifierBuilder } from '../verify/build.ts';

/** A folder that is removed when the test ends. */
export function temporaryFolder(): string {
  const dir = mkdtempSync(join(tmpdir(), 'proofdesk-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function temporaryWorkspace(): Workspace {
  const workspace = Workspace.open(temporaryFolder());
  onTestFinished(() => workspace.close());
  return workspace;
}

export function taskRecord(changes: Partial<Task> = {}): Task {
  return {
    format: 1,
    id: 'orchard',
    version: 1,
    pack: 'files',
    family: 'make-folder',
    instruction: 'Make a folder named Orchard in Documents.',
    difficulty: 'easy',
    maxSteps: 5,
    setup: [{ do: 'write', path: '/home/user/Documents/note.txt', base64: btoa('pears') }],
    verifier: new VerifierBuilder()
      .entry('The folder exists', '/home/user/Documents/Orchard', 'folder')
      .build({ mayChange: ['Documents/Orchard'] }),
    freedoms: [],
    solutions: [{ steps: [{ do: 'key', keys: 'Escape' }] }],
    lineage: { origin: 'built-in', seed: '0', wording: 'plain', sources: [], parents: [] },
    ...changes,
  };
}

export function proofRecord(changes: Partial<Proof> = {}): Proof {
  return {
    task: 'orchard',
    taskVersion: 1,
    image: 'image-a',
    verdict: 'proven',
    findings: [],
    trials: [],
    createdAt: new Date(0).toISOString(),
    ...changes,
  };
}

export function episodeRecord(changes: Partial<Episode> = {}): Episode {
  const frame = { screen: '0'.repeat(64), tree: '1'.repeat(64), evidence: {} };
  const timing = { observeMs: 1, decideMs: 1, actMs: 1 };
  return {
    format: 1,
    id: 'episode-1',
    task: 'orchard',
    taskVersion: 1,
    policy: 'checkpoint-1',
    purpose: 'rollout',
    image: 'image-a',
    recycled: false,
    startedAt: new Date(0).toISOString(),
    durationMs: 3,
    steps: [{ before: frame, action: { type: 'stop' }, note: 'Finished.', timing }],
    end: frame,
    ending: 'stopped',
    outcome: {
      status: 'pass',
      score: 1,
      checks: [{ node: 'entry', passed: true, reason: 'Orchard is a folder.' }],
    },
    ...changes,
  };
}
