// Unpacks the story and the VM from the page, and starts.
import { byId, element } from "./dom.js";
import { label, reasonFor, translate } from "./labels.js";
import { Machine } from "./machine.js";
import { Play } from "./play.js";
import { Session } from "./session.js";
import { offerSettings } from "./settings.js";
import { Shelf } from "./shelf.js";
import { readStory, unpack } from "./unpack.js";

/** The seed that the address gives as `#seed=1`, or else any. */
function chooseSeed() {
  const given = /^#seed=(\d{1,15})$/u.exec(location.hash);
  return given ? Number(given[1]) : crypto.getRandomValues(new Uint32Array(1))[0];
}

async function main() {
  const story = readStory();
  document.head.append(element("style", {}, [story.styleSheet]));
  const shelf = new Shelf(story.identity);
  offerSettings(shelf);
  const seed = chooseSeed();
  const [module, image] = await Promise.all([unpack(story.module), unpack(story.image)]);
  const machine = await Machine.load(module, image, seed);
  const setup = machine.ask("pageSetup");
  translate(setup.labels);
  new Play(new Session(machine, shelf, story.name, seed), setup, story.files).begin();
  performance.mark("prompt");
}

main().catch((error) => {
  byId("log").append(element("p", { class: "notice" }, [`${label("The story could not start")}: ${reasonFor(error)}`]));
  throw error;
});
