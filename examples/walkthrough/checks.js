// The agent's checks. So far they allow everything.
export const mayCredit = (_args, _message) => true;

export const cleanAnswer = (text) => text;
