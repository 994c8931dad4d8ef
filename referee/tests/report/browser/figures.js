// What the page says is true, whatever the format and however far the tournament has got.

import assert from "node:assert/strict";
import { test } from "./browser.js";
import { tenOpponents } from "./classes.js";
import { Tournament, alongRow, builtin, onDisk, once, referee, replying, script } from "./referee.js";

const SCORING = { win: 3, draw: 1, loss: 0 };
const BASELINES = { elm: `${builtin("greedy")}\nbaseline = true`, fir: `${builtin("random")}\nbaseline = true` };
const FORMATS = {
  "a round robin of two opponents": `[[stage]]\nopponents = 2`,
  "a round robin": `[[stage]]\nformat = "round-robin"`,
  groups: `[[stage]]\nformat = "groups"\nsize = 3`,
  "groups and divisions": `[[stage]]\nformat = "groups"\nsize = 3\n[[stage]]\nformat = "divisions"`,
  "a Swiss and a final": `[[stage]]\nformat = "swiss"\nrounds = 3\n[[stage]]\nformat = "round-robin"\nadvance = 2`,
  "a gauntlet": `[[stage]]\nformat = "gauntlet"`,
};

/** A finished tournament of five, and copies that are unfinished, overruled and then resubmitted. */
function inEveryState(stages) {
  const engines = { ash: builtin("alphabeta:2"), birch: builtin("greedy"), cedar: builtin("random") };
  const scoring = `[scoring]\nwin = ${SCORING.win}\ndraw = ${SCORING.draw}`;
  const finished = new Tournament(`game = "konane"\nboard = 4\n${scoring}\n${stages}`, { ...engines, ...BASELINES });
  const overruled = finished.run().copy();
  const game = finished.games().find(({ first, second }) => [first, second].includes("cedar"));
  referee("record", overruled.folder, game.id, "draw", "--why", "the lab lost power");
  const resubmitted = overruled.copy().enter({ cedar: builtin("alphabeta:3") });
  return { game, states: { unfinished: finished.copy(3), finished, overruled, resubmitted: resubmitted.run() } };
}

const pointsFrom = (wins, draws, byes) => (wins + 2 * byes) * SCORING.win + draws * SCORING.draw;
const marked = (place, all) => `${all.filter((other) => other === place).length > 1 ? "=" : ""}${place}`;
const record = ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`;

async function checkStandings(tab, { standings, stages, complete }) {
  const rows = await tab.rows(".standings");
  const ranks = standings.map(({ rank }) => rank);
  const shown = rows.map((row) => [row.Rank, row.Engine, ...[row.Points, row.Won, row.Drawn, row.Lost].map(Number)]);
  const wanted = standings.map((one) => [
    marked(one.rank, ranks),
    one.name,
    one.points,
    one.wins,
    one.draws,
    one.losses,
  ]);
  assert.deepEqual(shown, wanted);
  for (const row of rows) assert.equal(Number(row.Points), pointsFrom(+row.Won, +row.Drawn, +(row.Byes ?? 0)));

  const isDecided = complete && stages.at(-1).format !== "groups";
  const medals = standings.filter(({ rank, total }) => isDecided && rank <= 3 && total.wins + total.draws > 0);
  assert.equal(await tab.count(".standings [data-medal]"), medals.length);
}

/** Runs in the page. */
function readCrosstable(table) {
  return [...table.tBodies[0].rows].map((row) => ({
    figures: [0, 2].map((column) => row.cells[column].textContent),
    matches: [...row.querySelectorAll(".w, .l, .e, .u")].map((cell) => ({
      opponent: table.rows[0].cells[cell.cellIndex].dataset.engine,
      points: parseInt(cell.textContent),
      isOver: !cell.matches(".u"),
    })),
  }));
}

function expectedCrosstable({ stage, format }, { rows }, games) {
  const places = rows.map(({ place }) => place);
  const columns = rows.map(({ name }) => name).filter((name) => format !== "gauntlet" || name in BASELINES);
  const counted = games.filter((game) => game.stage === stage && game.result);
  const met = (one, other) => counted.some(({ first, second }) => first === one && second === other);
  return rows.map(({ name, place, points, against }) => ({
    figures: [marked(place, places), String(points)],
    matches: columns
      .filter((opponent) => opponent in against)
      .map((opponent) => ({ opponent, points: against[opponent], isOver: met(name, opponent) && met(opponent, name) })),
  }));
}

async function checkCrosstables(tab, { stages }, games) {
  await tab.go("crosstable", ".cross");
  const tables = await Promise.all((await tab.page.$$(".cross")).map((table) => table.evaluate(readCrosstable)));
  const expected = stages.flatMap((stage) => stage.groups.map((group) => expectedCrosstable(stage, group, games)));
  assert.deepEqual(tables, expected);
}

async function checkEnginePage(tab, entry) {
  await tab.go(`engine/${entry.name}`, ".figures");
  const [, points, results] = await tab.texts(".figures dd");
  const byes = entry.byes > 0 ? ` and ${entry.byes} bye` : "";
  assert.deepEqual([points, results], [String(entry.points), record(entry) + byes]);
  const [, label] = await tab.texts(".figures dt");
  assert.equal(label, entry.stage > 1 ? "Points in its last stage" : "Points");
  if (entry.stage === 1) return;
  const rows = await tab.rows(".stages table");
  for (const row of rows) {
    const [wins, draws, , byesInStage = 0] = row["Won–drawn–lost"].match(/\d+/g).map(Number);
    assert.equal(Number(row.Points), pointsFrom(wins, draws, byesInStage));
  }
  assert.deepEqual([rows.at(-1).Stage, Number(rows.at(-1).Points)], ["All stages", entry.total.points]);
}

const played = {};
for (const [format, stages] of Object.entries(FORMATS)) {
  played[format] = once(() => inEveryState(stages));
  test(`in ${format}, the figures are those of \`standings\` in every state`, async ({ open }) => {
    const { game, states } = played[format]();
    const tab = await open("about:blank");
    for (const [state, tournament] of Object.entries(states)) {
      const standings = tournament.standings();
      assert.equal(standings.complete, state !== "unfinished");
      await tab.page.goto(tournament.url);
      await checkStandings(tab, standings);
      await checkCrosstables(tab, standings, tournament.games());
      for (const entry of standings.standings) await checkEnginePage(tab, entry);
    }
    // The last state is the resubmitted one.
    await tab.go("standings", ".concerns");
    await tab.text("summary", /^Ruling set aside/);
    await tab.go(`game/${game.id}`, ".earlier");
    const [verdict, ruling] = await tab.texts(".earlier li");
    assert.ok(verdict.includes(game.explanation), verdict);
    assert.match(ruling, /^½–½ recorded .*the lab lost power\. That was before cedar's program changed\.$/);
  });
}

test("ratings and their intervals show only where they add something", async ({ open }) => {
  const tab = await open(tenOpponents().url);
  const { standings } = tenOpponents().standings();
  const rated = ({ rating: { elo, high } }) => `${elo < 0 ? "" : "+"}${elo} ±${high - elo}`;
  assert.deepEqual(await tab.texts("td.rating"), standings.map(rated));
  assert.equal(await tab.count(".interval"), standings.length);
  await tab.page.goto(played["a round robin"]().states.finished.url);
  assert.equal(await tab.count(".rating"), 0);
});

test("an engine's page says what a bye is worth", async ({ open }) => {
  const { finished } = played["a Swiss and a final"]().states;
  const { name } = finished.standings().standings.find(({ total }) => total.byes > 0);
  await (await open(`${finished.url}#engine/${name}`)).text(".note", /^A bye .* 6 points\.$/);
});

test("the rules give a Swiss's rounds, and a gauntlet's columns have names", async ({ open }) => {
  const tab = await open(`${played["a Swiss and a final"]().states.finished.url}#rules`);
  await tab.text(".terms dd", /^Swiss, 3 rounds, /);
  await tab.page.goto(`${played["a gauntlet"]().states.finished.url}#crosstable`);
  await tab.text(".opponent");
  assert.deepEqual((await tab.texts(".opponent")).sort(), ["elm", "fir"]);
});

const regrouped = once(() => {
  const engines = ["a1", "a2", "b1", "b2", "c1", "c2"].map((name) => [name, `manual = true\ngroup = "${name[0]}"`]);
  const tournament = new Tournament(FORMATS["groups and divisions"], Object.fromEntries(engines));
  const byName = ({ first, second }) => (first < second ? "first" : "second");
  const gone = tournament.run().record(byName).run().record(byName).game("a1", "b1");
  for (const { id } of [tournament.game("a1", "a2"), tournament.game("a2", "a1")]) {
    referee("record", tournament.folder, id, "a2", "--why", "a1 was late");
  }
  return { tournament: tournament.run("--regroup"), gone };
});

test("a link to a game that --regroup set aside says why it is gone", async ({ open }) => {
  const { tournament, gone } = regrouped();
  const tab = await open(`${tournament.url}#game/${gone.id}`);
  await tab.text(".explanation", /^This game no longer counts: the line-up of stage 2 was made again.*--regroup/);
  assert.ok((await tab.text(".earlier li")).includes(gone.explanation));
});

const faulty = once(() =>
  new Tournament(`[limits]\nmove = "2s"\naverage = "2s"`, {
    caller: replying("(1 1 nil)", "forfeit"),
    quitter: script(`read q; [ "$q" = nil ] && { echo "(1 1 nil)"; read q; }; echo loss`),
    squatter: replying("(1 1 nil)"),
    unbuilt: `${script("true")}\nbuild = ["false"]`,
  }).run(),
);

test("an engine that resigns game after game is on the first page", async ({ open }) => {
  const tab = await open(faulty().url);
  await tab.text("summary", /^Resigns often.*quitter \(\d\)$/);
});

test("a correct forfeit is no fault, and a program that never built printed no replies", async ({ open }) => {
  const tab = await open(`${faulty().url}#game/${faulty().game("caller", "squatter").id}`);
  await tab.text(".moves");
  assert.equal((await tab.texts(".moves button")).at(-1), "forfeitcorrect");
  await tab.go(`game/${faulty().game("unbuilt", "caller").id}`, ".log");
  const [unbuilt, caller] = await tab.texts(".log");
  assert.doesNotMatch(unbuilt, /replies/);
  assert.match(caller, /It printed nothing but its replies\.$/);
  // The win is earned by the second player's move.
  assert.deepEqual(await tab.squares('.piece [href="#piece-2"]', 8), ["1 1"]);
});

const timedOut = once(() =>
  new Tournament(`[limits]\nmove = "1s"\naverage = "1s"`, {
    quick: alongRow(1),
    silent: script("read q; read q"),
  }).run(),
);

test("a loss on time says that no reply came", async ({ open }) => {
  const tab = await open(`${timedOut().url}#game/${timedOut().game("quick", "silent").id}`);
  assert.equal(await tab.text(".gauge.over"), "Last moveno reply within 1 s");
  await tab.text(".log", /^silent.*It printed nothing\.$/);
});

const talkative = once(() =>
  new Tournament(`[limits]\nmove = "3s"\naverage = "3s"`, {
    crasher: script("read q; echo /home/crasher/main.py is broken >&2; exit 1"),
    flooder: script("read q; head -c 3000000 /dev/zero | tr '\\0' x; read q"),
  }).run(),
);

test("a verdict is true of a flood, and whole without its quotes", async ({ open }) => {
  const tab = await open(talkative().url);
  const flooded = await tab.go(`game/${talkative().game("flooder", "crasher").id}`, ".explanation");
  assert.match(flooded, /newline.*main\.py is broken/);
  assert.doesNotMatch(flooded, /nothing arrived/i);
  referee("report", talkative().folder, "--public", "talkative");
  await tab.page.goto(onDisk("talkative/index.html"));
  await tab.click("summary", /^Crashed/);
  assert.doesNotMatch(await tab.text("details[open] li"), /main\.py|…|: ?\./);
});
