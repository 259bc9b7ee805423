// Unpacks the rest of the page's code, and runs it.
import { readStory, unpack } from "./unpack.js";

const script = document.createElement("script");
script.type = "module";
script.text = new TextDecoder().decode(await unpack(readStory().script));
document.body.append(script);
