export { audit } from "./audit.js";
export { commands } from "./commands.js";
export { confinePath, PathRefusal } from "./confine.js";
export { extensions } from "./extensions.js";
export { type CommandResult, type FixedCommand, fixedCommand, javac } from "./fixed-command.js";
export { hosts } from "./hosts.js";
export { loops } from "./loops.js";
export { paths } from "./paths.js";
export { tools } from "./tools.js";
