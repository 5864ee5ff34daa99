import { expect, test } from "vitest";
import { SERVICE } from "../checks/supply/support.js";
import { committedProject } from "../support/git.js";
import { editorOn, eventually, startEditor } from "./editor.js";

const NEEDS_URL = 'if (!process.env.MAIL_RELAY_URL) throw new Error("no relay");\n';

test("a service that lacks a key is marked, and the quick fix passes the key on", async () => {
  const { editor } = await editorOn({ ...SERVICE, "src/main.ts": NEEDS_URL });
  await editor.open("compose.yaml");
  expect(await editor.pulledMarks("compose.yaml")).toEqual(["no-unsupplied-env-key api"]);
  await editor.choose("compose.yaml", "api", "Pass MAIL_RELAY_URL on");
  expect(editor.text("compose.yaml")).toMatch(/environment:\n.*MAIL_RELAY_URL/);
  expect(await editor.pull("compose.yaml")).toEqual([]);
});

test("a key is a leftover from when its last read is typed away until that is committed", async () => {
  const project = committedProject({
    "src/mail.ts": "use(process.env.MAIL_SENDER);\n",
    ".env.example": "MAIL_SENDER=\n",
  });
  const editor = await startEditor(project.root);
  await editor.open("src/mail.ts");
  const marks = () => editor.pulledMarks(".env.example");
  expect(await marks()).toEqual([]);
  await editor.replace("src/mail.ts", "process.env.MAIL_SENDER", "1");
  expect(await marks()).toEqual(["no-leftover-env-key MAIL_SENDER"]);
  await editor.save("src/mail.ts");
  project.commit();
  project.write({ "src/next.ts": "" });
  await eventually(marks).toEqual([]);
});
