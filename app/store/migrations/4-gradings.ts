export const gradings = '';
