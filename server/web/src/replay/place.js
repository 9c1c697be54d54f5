// A move or a side line in the address, so that a link, a reload and the way back all lead to it.

/** Browsers refuse a page that rewrites its address many times a second. */
const SETTLE_MS = 100;

let timer = 0;

export function placeInAddress() {
  const query = new URLSearchParams(location.search);
  const ply = parseInt(query.get("ply") ?? "");
  return {
    ply: ply >= 0 ? ply : Infinity,
    line: query.has("line") ? (query.get("line")?.match(/\d+/g) ?? []).map(Number) : undefined,
    isReviewed: query.has("review"),
  };
}

/**
 * @param {number | undefined} ply
 * @param {number[] | undefined} line
 */
export function queryOf(ply, line) {
  const parts = [ply !== undefined && `ply=${ply}`, line && `line=${line}`].filter(Boolean);
  return parts.length > 0 ? `?${parts.join("&")}` : "";
}

/**
 * @param {string} query
 * @param {boolean} isReviewed
 */
export function keepInAddress(query, isReviewed) {
  const { pathname, href } = location;
  const wanted = isReviewed ? `${query ? `${query}&` : "?"}review` : query;
  clearTimeout(timer);
  if (wanted === location.search) return;
  timer = setTimeout(
    () => location.href === href && history.replaceState(history.state, "", pathname + wanted),
    SETTLE_MS,
  );
}
