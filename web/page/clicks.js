// Turns clicks into commands. The library says what each means, and the grammar words it.
import { byId, dialog } from "./dom.js";
import { listenFor } from "./gestures.js";
import { GAP } from "./machine.js";
import { drawMap } from "./map.js";
import { Menu } from "./menu.js";
import { lightVerb, showBar, showPanels } from "./panels.js";
/** @import { Play } from "./play.js" */

export class Clicks {
  #menu = new Menu();
  #nearby = "";
  #play;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    listenFor({
      press: (node, secondary) => this.#press(node, secondary),
      point: (node) => this.#point(node),
      cancel: () => this.#cancel(),
    });
    byId("cancel").addEventListener("click", () => this.#cancel() && byId("log").focus());
    const map = dialog("map", () => {
      const go = (/** @type {Action} */ attempt) => {
        map.close();
        this.#perform(attempt);
      };
      byId("map").replaceChildren(drawMap(play.machine.ask("pageMap", true), go, true));
      byId("map").querySelector(".here")?.scrollIntoView({ block: "center", inline: "center" });
    });
  }

  /** Brings everything that can be clicked up to date. */
  show() {
    const { machine, setup, view, named } = this.#play;
    showPanels(view, named, (button) => this.#choose(button), () => {
      for (const { thing } of this.#play.view.things) named.add(thing);
      this.show();
    });
    showBar(setup.bar, view, ({ attempt }, wasPicked) => this.#perform(wasPicked ? setup.putAway : attempt));
    const sentence = this.#sentence(null);
    if (byId("sentence-read").textContent !== sentence) byId("sentence-read").textContent = sentence;
    byId("cancel").hidden = view.picked === null;
    this.#point(null);
    if (!view.clickable) return;
    const rooms = machine.ask("pageMap", false);
    const nearby = JSON.stringify(rooms);
    if (nearby !== this.#nearby) byId("nearby").replaceChildren(drawMap(rooms, (attempt) => this.#perform(attempt), false));
    this.#nearby = nearby;
  }

  /** @param {HTMLElement | null} node */
  #sightAt(node) {
    return this.#play.view.things.find(({ thing }) => String(thing) === node?.dataset.thing) ?? null;
  }

  /**
   * The command as far as it has formed.
   * @param {Sight | null} target
   */
  #sentence(target) {
    const { machine, view: { sentence, picked, pickedLabel, inHand } } = this.#play;
    if (sentence) return machine.sketch({ ...sentence, target: target && target.thing !== inHand ? target.thing : null });
    return picked === null ? "" : `${pickedLabel} ${target?.name ?? GAP}`;
  }

  /** @param {HTMLElement | null} node */
  #point(node) {
    const sight = this.#sightAt(node);
    lightVerb(sight?.defaultVerb ?? null);
    byId("sentence").textContent = this.#sentence(sight);
  }

  #cancel() {
    const { view, setup } = this.#play;
    if (view.picked !== null) this.#perform(setup.putAway);
    return view.picked !== null;
  }

  /**
   * @param {HTMLElement} node
   * @param {boolean} secondary
   */
  #press(node, secondary) {
    if (secondary && this.#cancel()) return;
    const { machine, view } = this.#play;
    const exit = view.exits.find(({ name }) => name === node.dataset.exit);
    const sight = this.#sightAt(node);
    if (exit) this.#perform(exit.attempt);
    if (!sight) return;
    const { attempt, answer, menu, more } = machine.ask("pageClick", sight.thing, secondary);
    const entry = (/** @type {Button} */ button) =>
      ({ text: button.sketch ? machine.sketch(button.sketch) : button.label, choose: () => this.#choose(button) });
    if (attempt) this.#perform(attempt);
    else if (answer) this.#play.enter(machine.choiceOf([sight.thing, sight.thing, sight.thing]) ?? answer);
    else this.#menu.open(node, menu.map(entry), more.map(entry));
  }

  /** @param {Button} button */
  #choose({ attempt, line, sketch }) {
    const words = sketch ? this.#play.machine.sketch(sketch) : line;
    if (attempt) this.#perform(attempt);
    else if (words.includes(GAP)) this.#play.prompt.begin(words, words.indexOf(GAP));
    else this.#play.enter(words);
  }

  /** @param {Action} attempt */
  #perform(attempt) {
    const { machine, setup } = this.#play;
    const things = [attempt.target, attempt.item, attempt.tool];
    if (attempt.verb === setup.restart && this.#play.view.clickable) this.#play.keepBeforeRestart();
    // Picking is a command too, so that the story sees it and a transcript replays, but it is not one to read.
    const echoed = attempt.verb !== setup.putAway.verb;
    let line = machine.lineFor(attempt);
    // Where no words tell two things apart, the parser asks, and the click has the answer.
    for (let asked = 0; line !== null && asked <= things.length; asked++) {
      this.#play.enter(line, echoed);
      line = machine.choiceOf(things);
    }
  }
}
