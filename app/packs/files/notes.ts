export const filesNotes = '';
