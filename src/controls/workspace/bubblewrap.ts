// A socket can be reached through a read-only mount, so the folders where services keep theirs are emptied.
const EMPTIED = ["/tmp", "/run"];

/** The command inside bubblewrap: it can write to `root` alone, and sees no network and no other process. */
export function inBubblewrap(root: string, command: readonly string[]): string[] {
  return [
    ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    EMPTIED.flatMap((folder) => ["--tmpfs", folder]),
    ["--bind", root, root, "--chdir", root],
    [...EMPTIED, "/dev", "/proc"].flatMap((folder) => ["--remount-ro", folder]),
    ["--", ...command],
  ].flat();
}
