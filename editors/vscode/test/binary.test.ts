import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { findBinary, type Search } from "../src/binary.ts";

const root = mkdtempSync(path.join(tmpdir(), "tglint-"));
after(() => {
  rmSync(root, { recursive: true });
});

const at = (name: string) => path.join(root, name);
const list = (...names: string[]) => names.map(at).join(path.delimiter);

for (const dir of ["usr", "gobin", "gopath/bin", "home/go/bin", "home/my tools", "work/bin", "work-tools", "plain", "folder/tglint"]) {
  mkdirSync(at(dir), { recursive: true });
  writeFileSync(at(`${dir}/tglint`), "", { mode: dir === "plain" ? 0o644 : 0o755 });
}
symlinkSync(at("work/bin"), at("into-work"));
symlinkSync(at("usr"), at("work/out"));
symlinkSync(at("work"), at("linked-work"));

function find(search: Partial<Search>): string {
  const found = findBinary({ setting: "", env: {}, home: at("home"), folders: [at("work")], isTrusted: true, ...search });
  return "path" in found ? path.relative(root, found.path) : found.problem;
}

test("PATH comes before Go's folders", () => {
  const go = { GOBIN: at("gobin"), GOPATH: list("nowhere", "gopath") };
  assert.equal(find({ env: { ...go, PATH: list("nowhere", "plain", "folder", "usr") } }), "usr/tglint");
  assert.equal(find({ env: go }), "gobin/tglint");
  assert.equal(find({ env: { GOPATH: go.GOPATH } }), "gopath/bin/tglint");
  assert.equal(find({}), "home/go/bin/tglint");
});

test("the setting wins, and has no fallback", () => {
  const env = { PATH: list("usr") };
  assert.equal(find({ env, setting: at("gobin/tglint") }), "gobin/tglint");
  assert.equal(find({ env, setting: "~/my tools/tglint" }), "home/my tools/tglint");
  assert.equal(find({ env, setting: "bin/tglint" }), "work/bin/tglint");
  assert.equal(find({ env, setting: "${workspaceFolder}/bin/tglint" }), "work/bin/tglint");
  assert.equal(find({ env, setting: "tglint" }), "usr/tglint");
  assert.match(find({ env, setting: "/no/tglint" }), /tglint\.path names \/no\/tglint/);
  assert.match(find({ env, setting: "bin/tglint", folders: [] }), /no such program/);
});

test("with no binary, it says how to get one", () => {
  assert.match(find({ home: at("nowhere") }), /release archive.*go install/);
});

test("a relative entry of PATH is passed over", () => {
  assert.equal(find({ env: { PATH: path.relative(".", at("usr")) } }), "home/go/bin/tglint");
});

test("without trust, nothing in the workspace is run", () => {
  const isTrusted = false;
  for (const dir of ["work/bin", "into-work", "work/out"]) {
    for (const folders of [[at("work")], [at("nowhere"), at("linked-work")]]) {
      assert.equal(find({ isTrusted, folders, env: { PATH: list(dir, "work-tools") } }), "work-tools/tglint");
      assert.match(find({ isTrusted, folders, setting: at(`${dir}/tglint`) }), /do not trust/);
    }
  }
  assert.match(find({ isTrusted, setting: "bin/tglint" }), /do not trust/);
});
