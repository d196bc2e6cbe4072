import { api } from "./lib/api.js";
import { pause } from "./lib/dom.js";

/** A decision's owner answers it a moment later. Gives the reason if it refuses in that time. */
export async function refusalOf(statusUrl, patience = 4000) {
  const deadline = Date.now() + patience;
  for (let wait = 30; Date.now() < deadline; wait = Math.min(wait * 1.5, 2000)) {
    const decision = await api("GET", statusUrl, { quiet: true }).catch(() => null);
    if (decision?.status === "refused") return decision.problem;
    if (decision && decision.status !== "pending") return null;
    await pause(wait);
  }
  return null;
}
