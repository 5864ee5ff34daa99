import { once } from "node:events";
import http from "node:http";

/** How each agent authenticates, and the credentials that the instance holds. */
const MODES = {
  keyed: "api_key",
  subscribed: "oauth",
  unconfigured: "not_configured",
  stranded: "vault",
  revoked: "revoked_key",
};
const CREDENTIALS = { api_key: "valid", oauth: "valid", revoked_key: "invalid" };

/** An instance under test, on loopback. A path is `/QUESTION/AGENT`. */
export async function startInstance() {
  const requests = [];
  const server = http.createServer((request, response) => {
    const [, question, agent] = request.url.split("/");
    requests.push(`${question} ${agent}`);
    const reply = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    const mode = MODES[agent] ?? "api_key";
    if (agent === "hanging") return;
    if (agent === "erroring" || agent === "excused") reply(500, {});
    else if (agent === "garbled") response.end("<html>");
    else if (agent === "fieldless") reply(200, { mode });
    else if (question === "mode") reply(200, { mode });
    else if (question === "credential") reply(200, { present: mode in CREDENTIALS });
    else reply(CREDENTIALS[mode] === "valid" ? 200 : 401, {});
  });
  const url = await listen(server);
  // A port that was ours a moment ago, where nothing listens now.
  const closed = http.createServer();
  const closedUrl = await listen(closed);
  await once(closed.close(), "close");
  return {
    url,
    closedUrl,
    requests,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
