export const calcNotes = '';
