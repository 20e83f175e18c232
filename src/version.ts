export interface Build {
  version: string;
  /** The commit that this copy was built from, where the build could tell. */
  revision?: string;
  /** Whether that checkout had uncommitted changes. */
  modified?: boolean;
}

/** The bundler fills this in. */
declare const VISE_BUILD: Build;

export function thisBuild(): Build {
  return VISE_BUILD;
}
