export type Path = readonly (string | number)[];

/** Bad usage or a bad file. The message says where and how to fix it; the CLI exits 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Throws one error that lists the first few problems, if there are any. */
export function throwAll(problems: readonly { place: Place; message: string }[]): void {
  if (problems.length === 0) return;
  const lines = problems.slice(0, 20).map(({ place, message }) => `${place}: ${message}`);
  if (problems.length > lines.length) lines.push(`... and ${problems.length - lines.length} more.`);
  throw new InputError(lines.join("\n"));
}

/** A file that can find the line of a value. Only errors ask, so it may be slow. */
export interface Source {
  readonly file: string;
  lineOf(path: Path): number;
}

/** Where a value was written. Prints as FILE:LINE. */
export class Place {
  constructor(
    readonly source: Source,
    readonly path: Path = [],
  ) {}

  at(...path: Path): Place {
    return new Place(this.source, [...this.path, ...path]);
  }

  error(message: string): InputError {
    return new InputError(`${this}: ${message}`);
  }

  toString(): string {
    const line = this.source.lineOf(this.path);
    return line > 0 ? `${this.source.file}:${line}` : this.source.file;
  }
}

/** One line of a file, or a place with no lines, such as a flag or a module. */
export function placeOf(file: string, line = 0): Place {
  return new Place({ file, lineOf: () => line });
}

export interface Placed<T> {
  readonly value: T;
  readonly place: Place;
}
