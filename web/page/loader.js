// Unpacks the rest of the page's code, and runs it. Meanwhile it readies the VM and the image for that code.
import { readStory, unpack } from "./unpack.js";

const story = readStory();
const code = unpack(story.script);
window.unpacked = {
  story,
  module: unpack(story.module).then((bytes) => WebAssembly.compile(bytes)),
  image: unpack(story.image),
};
const script = document.createElement("script");
script.type = "module";
script.text = new TextDecoder().decode(await code);
document.body.append(script);
