// The order in which a finished knockout is presented, and what is known at each point of it.

import { matchesIn, partsShowing } from "./bracket.js";

const PRESENTED_ROUNDS = 4;

/**
 * For each round, and each screenful of it: the pairings, and then each match's games and its result.
 * @param {Knockout} knockout
 * @returns {Scene[]}
 */
export function scenesOf(knockout) {
  return knockout.rounds.flatMap(({ matches }, round) =>
    partsShowing(knockout, round, PRESENTED_ROUNDS).flatMap((part) => {
      const played = matchesIn(knockout, part, round).filter(({ isBye }) => !isBye);
      /** @type {Scene[]} */
      const scenes = played.flatMap((match) => {
        const place = { round, part, match: matches.indexOf(match) };
        const games = match.games.map((_, game) => /** @type {const} */ ({ kind: "game", ...place, game }));
        return [...games, { kind: "result", ...place }];
      });
      return played.length > 0 ? [{ kind: "pairings", round, part, match: scenes[0].match }, ...scenes] : [];
    }),
  );
}

/**
 * The knockout without any result that comes after this scene. Only this is ever drawn.
 * @param {Knockout} knockout
 * @param {Scene} scene
 * @returns {Knockout}
 */
export function knownAt(knockout, scene) {
  const matchesShown = scene.match + Number(scene.kind === "result");
  /** @type {Knockout["rounds"]} */
  const rounds = [];
  for (const [round, { name, matches }] of knockout.rounds.entries()) {
    const before = rounds.at(-1)?.matches;
    const known = matches.map((match, index) => {
      if (round < scene.round || (round === scene.round && index < matchesShown)) return match;
      const lines = match.lines.map((line, side) => (!before || before[2 * index + side].winner ? line : null));
      const winner = match.isBye && lines.some(Boolean) ? match.winner : null;
      return { lines, isBye: match.isBye, games: [], winner, note: null };
    });
    rounds.push({ name, matches: known });
  }
  return { ...knockout, rounds, champion: rounds[rounds.length - 1].matches[0].winner };
}
