export { Bank } from "./bank.js";
export { type ErrorKind, FsbplayError } from "./error.js";
export { type LoadOptions, Player, type PlayerOptions } from "./player.js";
export type { Sound } from "./sound.js";
export type * from "./types.js";
export type { Voice } from "./voice.js";
