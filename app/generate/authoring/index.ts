export { DraftError, type Fault, parseDraft } from './faults.ts';
export { CURES, GUIDE, PROOF_GUIDE, SCENE_GUIDE, SOLUTION_GUIDE, VERIFIER_GUIDE } from './guide.ts';
export { jsonSchemaOf } from './json-schema.ts';
export { type Scene, sceneSchema, type Setup, setupSchema } from './scene.ts';
export { compileSetup, layersOf } from './setup.ts';
export { draftSolutionSchema, screenStepSchema } from './solution.ts';
export { compileSubmission, type Identity, submissionSchema } from './submission.ts';
export { treeText } from './tree-text.ts';
export { type DraftVerifier, draftVerifierSchema } from './verifier.ts';
