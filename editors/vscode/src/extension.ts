// Starts `advc lsp` for stories, and starts it again when its setting changes.
import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient, type Location } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
/** Each restart waits for the last, so that there are never two servers. */
let restarts = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel("advc", { log: true });
  const restart = () => (restarts = restarts.then(async () => {
    await deactivate();
    if (!workspace.isTrusted) return;
    const command = workspace.getConfiguration("advc").get<string>("path") || "advc";
    await start(command, new LanguageClient("advc", { command, args: ["lsp"] }, {
      documentSelector: [{ language: "adv", scheme: "file" }],
      outputChannel: output,
    }));
  }));
  context.subscriptions.push(
    output,
    commands.registerCommand("advc.restart", restart),
    commands.registerCommand("advc.show", show),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("advc.path") && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  const last = client;
  client = undefined;
  // A server that will not stop when asked is killed, and the client has logged why.
  await last?.dispose().catch(() => undefined);
}

async function start(command: string, next: LanguageClient): Promise<void> {
  try {
    await next.start();
    client = next;
  } catch {
    const setting = "Set advc.path";
    void window.showErrorMessage(`"${command} lsp" did not start. Install advc, or say where it is.`, setting)
      .then((choice) => choice === setting && commands.executeCommand("workbench.action.openSettings", "advc.path"));
  }
}

/** Goes to a handler, from the list of verbs above its thing. */
async function show(location: Location): Promise<void> {
  const place = client?.protocol2CodeConverter.asLocation(location);
  if (place) await window.showTextDocument(place.uri, { selection: place.range });
}
