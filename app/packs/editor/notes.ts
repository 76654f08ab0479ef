export const editorNotes = '';
