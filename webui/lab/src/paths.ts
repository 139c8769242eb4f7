// The backend's absolute paths and cell addresses, to and from Lab's paths.
import { PageConfig } from "@jupyterlab/coreutils";

/** The server's root folder, ending in its separator. Empty where Silkline's server extension is off. */
export const ROOT = PageConfig.getOption("silklineRoot");
/** The same without the separator, unless it is the root of a disk. */
export const PROJECT = ROOT.replace(/(?<=[^:])[/\\]$/, "");

const SEPARATOR = ROOT.slice(-1);
const CELL = "#cell=";

export function absolute(labPath: string): string {
  // Real-time collaboration names the same files through a drive of its own.
  return ROOT + labPath.replace(/^RTC:/, "").replaceAll("/", SEPARATOR);
}

/** Null for a file outside the root. */
export function labPath(path: string): string | null {
  return path.startsWith(ROOT) ? path.slice(ROOT.length).replaceAll(SEPARATOR, "/") : null;
}

export function cellAddress(notebook: string, cellId: string): string {
  return notebook + CELL + cellId;
}

/** The file's path, and the cell's id if this is a cell. */
export function splitAddress(address: string): [string, string | null] {
  const at = address.lastIndexOf(`.ipynb${CELL}`);
  const end = at + ".ipynb".length;
  return at < 0 ? [address, null] : [address.slice(0, end), address.slice(end + CELL.length)];
}

export function nameOf(address: string): string {
  const [path, cell] = splitAddress(address);
  const name = path.slice(path.lastIndexOf(SEPARATOR) + 1);
  return cell === null ? name : `A cell of ${name}`;
}
