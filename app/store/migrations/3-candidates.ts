export const candidates = '';
