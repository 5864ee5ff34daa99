import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { setUp, sorted } from "./compare.js";

const UNITS = String.raw`
  -- shop-web.service --
  [Unit]
  Environment=WRONG_SECTION=1
  [Service]
  ExecStart=/bin/true
  Environment=DISCARDED=1
  Environment=
  Environment=PLAIN=1 "QUOTED=a NOT_A_KEY=b" 'SINGLE=c' INNER="d ALSO_NOT=e" NO_VALUE
  Environment = FIRST=1 \
  # a comment within a continued line
      SECOND="a \" STILL_NOT=b"
  ; Environment=COMMENTED=1
  Environment=BEFORE=1 "UNCLOSED=1 AFTER=1
  -- shop-.service.d/prefix.conf --
  [Service]
  Environment=BY_PREFIX=1
  -- job@.service --
  [Service]
  ExecStart=/bin/true
  Environment=RESET_BY_DROP_IN=1
  -- job@.service.d/10-reset.conf --
  [Service]
  Environment=
  Environment=OF_TEMPLATE=1
  -- job@a.service.d/20-more.conf --
  [Service]
  Environment=OF_INSTANCE=1
`;

test.each([
  ["shop-web.service", "shop-web.service", "shop-web"],
  ["job@a.service", "job@.service", "job"],
])("systemd-analyze agrees on %s", (unit, file, name) => {
  const { root, ours } = setUp(UNITS);
  const { error, stdout } = spawnSync("systemd-analyze", ["verify", "--man=no", `./${unit}`], {
    cwd: root,
    env: { ...process.env, SYSTEMD_LOG_LEVEL: "debug" },
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  expect(error).toBeUndefined();
  const theirs = sorted(stdout.match(/(?<=^\s+Environment: )\w+/gm) ?? []);
  expect(theirs).not.toEqual([]);
  expect(ours([file])).toEqual({ [name]: theirs });
});
