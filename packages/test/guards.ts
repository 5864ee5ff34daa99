export const guards = undefined;
