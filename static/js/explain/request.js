import { t } from "../shared/i18n.js";

const PATIENCE_MS = 20000;

/** Calls a room's route: as a player, or without a token as the host. Errors have a `code`. */
export async function request({ code, token }, path, body) {
  const options = {
    method: body ? "POST" : "GET",
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout?.(PATIENCE_MS),
  };
  let response;
  let answer;
  try {
    response = await fetch(`/api/rooms/${code}${path}`, options);
    answer = await response.json();
  } catch {
    const message = t("The server cannot be reached. Check the connection.");
    throw Object.assign(new Error(message), { code: "unreachable" });
  }
  if (!response.ok) throw Object.assign(new Error(answer.message), { code: answer.error });
  return answer;
}
