// What a later server may send, made fit for this page. An unknown value keeps its name, as text,
// and an element of a list that cannot be read is left out and counted.

import { MARKS } from "./game.js";
import { knowsRules } from "./words.js";

/**
 * @import { Game, History, Leaderboard, ListedGame, Lobby, Person, Profile, Rank, Review, Tournament, TournamentGames, Versus } from "../protocol.js"
 * @typedef {object} Later What a state may hold that this version does not know.
 * @property {string} [otherStatus] Stands for `status`, which then reads `playing`.
 * @typedef {{ unread?: number }} Counted
 */

/** What this page understands beyond the first release, for `hello` and for HTTP. */
export const FEATURES = ["variants", "games"];

const STATUSES = ["waiting", "playing", "over"];

/**
 * @param {any} game
 * @returns {(Game & Later) | undefined}
 */
export function readGame(game) {
  const listed = readListed(game);
  if (!listed || typeof game.seq !== "number") return undefined;
  const { result, status, opening, series, proposal } = game;
  const known = STATUSES.includes(status);
  // Without the rules the small boards mean nothing, nor does a winning line, which names them.
  const flat = game.boards && !knowsRules(listed.variant);
  // No winner would mean a draw, so a result whose winner cannot be read is no result.
  const readable = result?.reason && MARKS.includes(result.winner ?? "x");
  return {
    ...game,
    ...listed,
    ...(flat && { boards: undefined, target: undefined }),
    status: known ? status : result ? "over" : "playing",
    otherStatus: known || result ? undefined : text(status),
    board: typeof game.board === "string" ? game.board : "",
    moves: all(game.moves),
    turn: MARKS.find((mark) => mark === game.turn),
    score: { x: 0, o: 0, draws: 0, ...game.score },
    for: readPlayer(game.for),
    series: typeof series?.best_of === "number" ? series : undefined,
    proposal:
      MARKS.includes(proposal?.by) && proposal.variant
        ? { ...proposal, variant: text(proposal.variant) }
        : undefined,
    opening: opening?.by ? { by: opening.by, stage: opening.stage && text(opening.stage) } : undefined,
    result: readable
      ? { ...result, reason: text(result.reason), line: flat ? [] : all(result.line) }
      : undefined,
  };
}

/**
 * @param {any} lobby
 * @returns {Lobby & Counted}
 */
export function readLobby(lobby) {
  const seek = (/** @type {any} */ seek) =>
    seek?.variant && typeof seek.count === "number" && { ...seek, variant: text(seek.variant) };
  const lists = [
    list(lobby.seeks, seek),
    list(lobby.open, readListed),
    list(lobby.live, readListed),
    list(lobby.tournaments, readListedTournament),
  ];
  const [seeks, open, live, tournaments] = lists.map(({ items }) => items);
  return {
    ...lobby,
    seeks,
    open,
    live,
    tournaments,
    unread: lists.reduce((sum, { unread }) => sum + unread, 0),
  };
}

/**
 * @param {any} tournament
 * @returns {Tournament | undefined}
 */
export function readTournament(tournament) {
  const listed = readListedTournament(tournament);
  if (!listed || typeof tournament.url !== "string") return undefined;
  const line = (/** @type {any} */ line) =>
    line?.id && typeof line.rank === "number" && { ...readPlayer(line), out: line.out && text(line.out) };
  return { ...listed, games: all(tournament.games), standings: list(tournament.standings, line).items };
}

/**
 * @param {any} page
 * @returns {TournamentGames}
 */
export function readTournamentGames(page) {
  const isReadable = (/** @type {any} */ game) => game?.game && MARKS.includes(game.winner ?? "x");
  return { ...page, games: all(page.games).filter(isReadable) };
}

/**
 * @param {any} history
 * @returns {History & Counted}
 */
export function readHistory(history) {
  const { items, unread } = list(history.games, readGame);
  return { ...history, games: items, unread };
}

/**
 * @param {any} profile
 * @returns {Profile & Counted}
 */
export function readProfile(profile) {
  const { items, unread } = list(
    profile.ratings,
    (rating) => isRated(rating) && rating.variant && { ...rating, variant: text(rating.variant) },
  );
  return { ...profile, ...readPlayer(profile), ratings: items, unread };
}

/**
 * A place is counted in the server's list, so that a row which cannot be read promotes nobody.
 * @param {any} top
 * @returns {Pick<Leaderboard, "variant"> & Counted & Record<"players" | "provisional", (Rank & { place: number })[]>}
 */
export function readLeaderboard(top) {
  const [players, provisional] = [top.players, top.provisional].map((ranks) =>
    list(ranks, (rank, index) => isRated(rank) && rank.id && { ...readPlayer(rank), place: index + 1 }),
  );
  const unread = players.unread + provisional.unread;
  return { variant: text(top.variant), players: players.items, provisional: provisional.items, unread };
}

/**
 * @param {any} answer
 * @returns {{ players: Person[] } & Counted}
 */
export function readPeople(answer) {
  const { items, unread } = list(answer.players, readPlayer);
  return { players: items, unread };
}

/**
 * @param {any} versus
 * @returns {Versus | undefined}
 */
export function readVersus(versus) {
  const isTally = (/** @type {any} */ tally) =>
    [tally?.wins, tally?.draws, tally?.losses].every((count) => typeof count === "number");
  const { items } = list(versus.variants, (one) => isTally(one) && { ...one, variant: text(one.variant) });
  return isTally(versus) ? { ...versus, variants: items } : undefined;
}

/**
 * A verdict belongs to the move at its place, so one that cannot be read leaves a gap.
 * @param {any} review
 * @returns {Review}
 */
export function readReview(review) {
  return { ...review, summary: text(review.summary), moves: all(review.moves).map(readJudgement) };
}

/** @param {any} move */
export function readJudgement(move) {
  return move?.verdict && typeof move.cell === "number"
    ? {
        ...move,
        verdict: text(move.verdict),
        best: all(move.best),
        line: all(move.line),
        note: move.note && text(move.note),
      }
    : undefined;
}

/** @param {any} analysis */
export function readAnalysis(analysis) {
  const isValued = (/** @type {any} */ worth) =>
    typeof worth?.cell === "number" && typeof worth.value === "number";
  return { ...analysis, cells: all(analysis?.cells).filter(isValued) };
}

/** @param {unknown} value */
export function text(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/**
 * @param {any} game
 * @returns {ListedGame | undefined}
 */
function readListed(game) {
  if (typeof game?.game !== "string" || !game.variant) return undefined;
  return { ...game, variant: text(game.variant), x: readPlayer(game.x), o: readPlayer(game.o) };
}

/** @param {any} listed */
function readListedTournament(listed) {
  if (typeof listed?.tournament !== "string") return undefined;
  const [name, format, variant, status] = [listed.name, listed.format, listed.variant, listed.status].map(
    text,
  );
  return { ...listed, name, format, variant, status };
}

/** @param {any} player */
function readPlayer(player) {
  return player?.id ? { ...player, name: text(player.name ?? "(unnamed)") } : undefined;
}

/** @param {any} value */
function isRated(value) {
  return typeof value?.rating === "number" && typeof value.games === "number";
}

/** @param {unknown} value */
function all(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * @param {unknown} value
 * @param {(element: any, index: number) => any} read
 */
function list(value, read) {
  const items = all(value).map(read).filter(Boolean);
  return { items, unread: all(value).length - items.length };
}
