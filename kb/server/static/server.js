// The line to `kb serve`: calls go out, and its state comes back as `state` events on `server`.

export const server = new EventTarget();
export const state = { ...JSON.parse(document.querySelector("meta[name=kb-state]").content), online: true };

export async function call(route, body) {
  const headers = { "Content-Type": "application/json", "X-KB-Token": state.token };
  let response;
  try {
    response = await fetch(`/_kb/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("kb serve is not running; start it again, on the same port");
  }
  const refusal = response.status === 413 ? "this is larger than the limit of 1 MB for a record" : response.statusText;
  const answer = await response.json().catch(() => ({ error: refusal }));
  if (!response.ok) throw Object.assign(new Error(answer.error), answer, { status: response.status });
  return answer;
}

// Calls `react` now and then whenever one of these parts of the state changes.
export function follow(keys, react) {
  let seen;
  const look = () => {
    const now = JSON.stringify(keys.map((key) => state[key]));
    if (now === seen) return;
    seen = now;
    react();
  };
  server.addEventListener("state", look);
  look();
}

function update(news) {
  // Another project on the same port must not get this page's edits.
  if (news.project && news.project !== state.project) return location.reload();
  Object.assign(state, news);
  server.dispatchEvent(new Event("state"));
}

let stream;

// A browser gives a host six connections, so a hidden tab lets go of its own.
function listen() {
  stream?.close();
  if (document.hidden) return;
  stream = new EventSource("/_kb/events");
  stream.onmessage = (event) => update({ ...JSON.parse(event.data), online: true });
  stream.onerror = (event) => {
    event.target.close();
    update({ online: false });
    setTimeout(listen, 500);
  };
}

document.addEventListener("visibilitychange", listen);
listen();
