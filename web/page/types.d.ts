// The shapes that cross from Rust: cli/web, web/player, and the records of the library's pointing/page/.

/** A thing, verb or direction, by its number in the image. */
type Entity = number;

/** So many bytes of gzip, as text. */
interface Packed { length: number; digits: string }

interface Story {
  /** The name of its file or folder. */
  name: string;
  /** What its storage is filed under. */
  identity: string;
  script: Packed;
  module: Packed;
  image: Packed;
  styleSheet: string;
  /** A data URL for each picture and sound. */
  files: Record<string, string>;
}

interface Span { text: string; styles: string[] }
type Paragraph = Span[];

interface HostRequest {
  kind: "quit" | "save" | "restore" | "listSaves" | "startTranscript" | "stopTranscript";
  name: string;
}
interface Reply { paragraphs: Paragraph[]; request: HostRequest | null; save: Uint8Array<ArrayBuffer> }
interface Status { left: string; right: string; ending: "won" | "lost" | "other" | null }

/** A reply, with the command to show above it if there is one. */
interface Turn { line: string | null; paragraphs: Paragraph[] }

interface Action { verb: Entity; target: Entity | null; item: Entity | null; tool: Entity | null }
interface Button { label: string; attempt: Action | null; line: string; sketch: Action | null }
interface BarVerb { verb: Entity; label: string; attempt: Action }
interface PageFile { file: string; alt: string; isSound: boolean; caption: string }
interface PageSetup { bar: BarVerb[]; media: PageFile[]; labels: [string, string][]; putAway: Action; restart: Entity }

interface Sight {
  thing: Entity;
  name: string;
  words: string[];
  label: string;
  carried: boolean;
  background: boolean;
  defaultVerb: Entity | null;
}
interface WayOut { name: string; beyond: string; inProse: boolean; attempt: Action }
interface PageView {
  room: Entity;
  clickable: boolean;
  things: Sight[];
  exits: WayOut[];
  offers: Button[];
  tools: Button[];
  picked: Entity | null;
  pickedLabel: string;
  inHand: Entity | null;
  sentence: Action | null;
}
interface Click { attempt: Action | null; menu: Button[]; more: Button[]; answer: string }
interface Point { x: number; y: number }
interface MapRoom { room: Entity; name: string; paths: { bearing: number; to: Entity | null }[]; attempt: Action | null }

/** What the library answers, by the name of its export. */
interface Inquiries {
  pageSetup: PageSetup;
  pageMedia: PageFile[];
  pageView: PageView;
  pageClick: Click;
  pageMap: MapRoom[];
}

/** A stretch of a text that stands for something. */
interface Mention { start: number; end: number; sight?: Sight; exit?: WayOut; file?: PageFile }

interface Slot { name: string; place: string; time: number; save: string }
/** All that a reload needs. */
interface Kept { save: string; transcript: string; recent: Turn[]; typed: string[] }

interface Window {
  /** What the loader hands to the page's code. */
  unpacked: { story: Story; module: Promise<WebAssembly.Module>; image: Promise<Uint8Array> };
}
