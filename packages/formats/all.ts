import { githubWorkflow } from "./ci/github-actions.js";
import { gitlabPipeline } from "./ci/gitlab-ci.js";
import { compose } from "./compose.js";
import { dockerfile } from "./dockerfile.js";
import { dotenv } from "./dotenv/format.js";
import { fly } from "./fly.js";
import { helmTemplate } from "./helm/template.js";
import { helmChart, helmValues } from "./helm/values.js";
import { kubernetes } from "./kubernetes/format.js";
import { kustomize } from "./kubernetes/kustomize.js";
import { packageScripts } from "./package-scripts.js";
import { render } from "./render.js";
import { shellScript } from "./shell/format.js";
import { systemd } from "./systemd/format.js";
import { turboJson } from "./turbo.js";
import type { Format } from "./types.js";

/** The first that claims a file reads it, so those that go by a file's content come last. */
export const FORMATS: readonly Format[] = [
  packageScripts,
  turboJson,
  dotenv,
  dockerfile,
  systemd,
  fly,
  render,
  githubWorkflow,
  helmChart,
  helmTemplate,
  kustomize,
  helmValues,
  gitlabPipeline,
  compose,
  kubernetes,
  shellScript,
];
