import { t } from "./i18n.js";

/** Calls a route under /api/rooms. Throws an error whose message is fit to show. */
export async function callApi(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  let answer;
  try {
    response = await fetch(`/api/rooms${path}`, body === undefined ? {} : post);
    answer = await response.json();
  } catch {
    throw new Error(t("The server cannot be reached. Check the connection."));
  }
  if (!response.ok) throw Object.assign(new Error(answer.message), { code: answer.error });
  return answer;
}
