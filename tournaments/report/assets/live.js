// The games in play beside the standings, for a desk.

import { contents } from "./data.js";
import { html } from "./dom.js";
import { makeBoards } from "./in-play.js";
import { makeLeaderboard } from "./leaderboard.js";

const MAX_LIVE_BOARDS = 24;

/**
 * @param {string[]} _
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function liveView(_, signal) {
  const [inPlay, leaders] = [makeBoards(MAX_LIVE_BOARDS, signal), makeLeaderboard()];

  /** @param {Update} update */
  function onUpdate({ games }) {
    inPlay.show(games);
    leaders.show("Standings", contents.engines);
  }

  leaders.show("Standings", contents.engines);
  return { title: "Live", element: html("div", { class: "live" }, inPlay.element, leaders.element), onUpdate };
}
