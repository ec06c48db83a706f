// Finds the tglint binary. It needs nothing of VS Code, so that plain Node can test it.
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import path from "node:path";

export interface Search {
  /** The value of tglint.path. */
  setting: string;
  env: NodeJS.ProcessEnv;
  home: string;
  folders: readonly string[];
  isTrusted: boolean;
}

export type Found = { path: string } | { problem: string };

const suffix = process.platform === "win32" ? ".exe" : "";

export function findBinary(search: Search): Found {
  const programs = candidates(search).filter(isProgram);
  const allowed = programs.find((program) => search.isTrusted || !isInWorkspace(program, search.folders));
  if (allowed !== undefined) {
    return { path: allowed };
  }
  if (programs[0] !== undefined) {
    return { problem: `${programs[0]} lies in a workspace that you do not trust, so it is not run. Trust the workspace, or install tglint elsewhere.` };
  }
  if (search.setting !== "") {
    return { problem: `The setting tglint.path names ${search.setting}, but there is no such program.` };
  }
  // Without trust, VS Code hides even whether the workspace sets tglint.path.
  if (!search.isTrusted) {
    return { problem: "tglint is not on PATH or in Go's bin folder, and this workspace's tglint.path counts only once you trust it. Trust the workspace, or install tglint." };
  }
  return {
    problem:
      "tglint is not on PATH or in Go's bin folder. Unpack a release archive onto your PATH, " +
      "run “go install ./cmd/tglint” in a checkout of tglint, or set tglint.path.",
  };
}

function candidates(search: Search): string[] {
  const { setting, env, home, folders } = search;
  const name = setting.replace(/^~(?=[/\\])/, () => home).replace(/^\$\{workspaceFolder\}/, ".") || "tglint";
  const file = name.toLowerCase().endsWith(suffix) ? name : name + suffix;
  if (path.isAbsolute(file)) {
    return [file];
  }
  if (path.basename(file) !== file) {
    return folders.slice(0, 1).map((folder) => path.resolve(folder, file));
  }
  const goPaths = env.GOPATH ? env.GOPATH.split(path.delimiter) : [path.join(home, "go")];
  const dirs = [...(env.PATH ?? "").split(path.delimiter), env.GOBIN ?? "", ...goPaths.map((dir) => path.join(dir, "bin"))];
  // A relative entry would mean whichever folder is open.
  return dirs.filter((dir) => path.isAbsolute(dir)).map((dir) => path.join(dir, file));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** A link in the workspace picks the program as much as a link into it does, so each step of the path counts. */
function isInWorkspace(file: string, folders: readonly string[]): boolean {
  const parent = path.dirname(file);
  return folders.some((folder) => isWithin(resolveLinks(file), resolveLinks(folder))) || (parent !== file && isInWorkspace(parent, folders));
}

function resolveLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}

export function isWithin(file: string, dir: string): boolean {
  const relative = path.relative(dir, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
