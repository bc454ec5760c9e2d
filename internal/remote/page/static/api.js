// Speaks the server's protocol. The types in Wire come from its OpenAPI description.

/** An error that the server has sent, or the lack of an answer. */
export class Failure extends Error {
  /** @param {Wire.Failure & {status?: number}} detail */
  constructor(detail) {
    super(detail.message);
    this.detail = detail;
  }
}

/** Reports whether an error is a Failure of some kind. @param {unknown} error @param {string} kind */
export const is = (error, kind) => error instanceof Failure && error.detail.kinds?.includes(kind) === true;

/** @param {string} message */
const unreachable = (message) => new Failure({ message, kinds: ["unreachable"] });

/** Drops from a message the place in the request, which a user never sees. @param {string} message */
export const withoutPlace = (message) => message.replace(/^the request at \S+ /, "");

const tokenKey = `token for ${location.pathname}`;

export const token = () => sessionStorage.getItem(tokenKey) ?? "";

/** @param {string} text */
export const setToken = (text) => sessionStorage.setItem(tokenKey, text);

// A header takes bytes, one to a character.
const authorization = () => `Bearer ${String.fromCharCode(...new TextEncoder().encode(token()))}`;

/** @param {string} line @returns {Wire.Row} */
function parse(line) {
  /** @type {Wire.Row} */
  const row = JSON.parse(line);
  if (row.error) throw new Failure(row.error);
  return row;
}

/** Yields rows as they arrive. @param {string} path @param {RequestInit} init @returns {AsyncGenerator<Wire.Row>} */
async function* exchange(path, init) {
  try {
    const response = await fetch(path, { ...init, headers: { Authorization: authorization() } });
    const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
    for (let rest = "", piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      const lines = (rest + decoder.decode(piece.value, { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        init.signal?.throwIfAborted();
        const row = parse(line);
        if (row.end) return;
        yield row;
      }
    }
  } catch (error) {
    init.signal?.throwIfAborted();
    throw error instanceof Failure ? error : unreachable("the server does not answer");
  }
  throw unreachable("the answer was cut off");
}

/** @param {Wire.Request} request @param {AbortSignal} [signal] */
export const rows = (request, signal) => exchange("v1/do", { method: "POST", body: JSON.stringify(request), signal });

/** @param {Wire.Request} request @param {AbortSignal} [signal] */
export const all = (request, signal) => Array.fromAsync(rows(request, signal));

/** @param {Wire.Request} request @param {AbortSignal} [signal] */
export const records = async (request, signal) => (await all(request, signal)).flatMap((row) => row.record ?? []);

/** @param {AbortSignal} signal */
export const jobs = async (signal) => (await Array.fromAsync(exchange("v1/jobs", { signal }))).flatMap((row) => row.job ?? []);

/** @param {string} id */
export const followJob = (id) => exchange(`v1/jobs/${encodeURIComponent(id)}/rows`, {});

/** @param {string} id */
export const cancelJob = (id) => Array.fromAsync(exchange(`v1/jobs/${encodeURIComponent(id)}`, { method: "DELETE" }));

/** Fails if the server takes no writes, by a write of nothing. @param {AbortSignal} signal */
export const checkWritable = (signal) => all({ update: [] }, signal);

/**
 * Starts a job that outlives the page, and returns its id. Several files go as one folder.
 * It uses XMLHttpRequest, since fetch does not tell how much it has sent.
 * @param {Wire.Request} request @param {File[]} files @param {AbortSignal} signal @param {(done: number, total: number) => void} sent
 */
export async function startJob(request, files, signal, sent) {
  const body = new FormData();
  const text = JSON.stringify({ ...request, detach: true });
  body.append("request", text);
  for (const file of files) body.append(files.length > 1 ? "folder" : "file", file);

  const http = new XMLHttpRequest();
  http.open("POST", "v1/do");
  http.setRequestHeader("Authorization", authorization());
  http.upload.onprogress = (event) => sent(event.loaded, event.total);
  signal.addEventListener("abort", () => http.abort());
  await new Promise((resolve) => {
    http.onloadend = resolve;
    http.send(files.length > 0 ? body : text);
  });
  signal.throwIfAborted();
  const [line = ""] = http.responseText.split("\n");
  const job = line.startsWith("{") && parse(line).job;
  if (!job) throw unreachable("the request did not reach the server");
  return job.id;
}

/** Has the browser save an export. A form lets it stream to disk. @param {Wire.Request} request */
export function download(request) {
  const form = Object.assign(document.createElement("form"), { method: "post", action: "v1/do", target: "_blank", hidden: true });
  for (const [name, value] of Object.entries({ token: token(), request: JSON.stringify(request) })) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  form.submit();
  form.remove();
}

/** The shell serves the built-in model for molecules here. Another program that has the page need not. */
const builtinModel = "builtin.model";

/** @param {AbortSignal} signal */
export const hasBuiltinModel = async (signal) => (await fetch(builtinModel, { method: "HEAD", signal })).ok;

export const fetchBuiltinModel = async () => new File([await (await fetch(builtinModel)).blob()], "The built-in model");
