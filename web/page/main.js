// Starts the story that the loader has unpacked.
import { byId, element } from "./dom.js";
import { label, reasonFor, translate } from "./labels.js";
import { Machine } from "./machine.js";
import { Play } from "./play.js";
import { Session } from "./session.js";
import { offerSettings } from "./settings.js";
import { Shelf } from "./shelf.js";

/** The seed that the address gives as `#seed=1`, or else any. */
function chooseSeed() {
  const given = /^#seed=(\d{1,15})$/u.exec(location.hash);
  return given ? Number(given[1]) : crypto.getRandomValues(new Uint32Array(1))[0];
}

async function main() {
  const { story, module, image } = window.unpacked;
  document.head.append(element("style", {}, [story.styleSheet]));
  const shelf = new Shelf(story.identity);
  offerSettings(shelf);
  const seed = chooseSeed();
  const machine = await Machine.load(await module, await image, seed);
  const setup = machine.ask("pageSetup");
  translate(setup.labels);
  new Play(new Session(machine, shelf, story.name, seed), setup, story.files).begin();
  performance.mark("prompt");
}

main().catch((error) => {
  byId("log").append(element("p", { class: "notice" }, [`${label("The story could not start")}: ${reasonFor(error)}`]));
  throw error;
});
