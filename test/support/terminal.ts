import { onTestFinished } from "vitest";
import { requireTool, until } from "./processes.js";
import { CLI, type Project } from "./project.js";

let servers = 0;

/** Runs the built binary in a real terminal: a tmux server of the test's own. */
export async function inTerminal(repo: Project, args: string, cli = CLI, env: Record<string, string> = {}) {
  requireTool("tmux", ["-V"], "tmux");
  const socket = repo.home.path(`tmux-${servers++}`);
  const tmux = async (...words: string[]) => {
    const { exit, stdout, stderr } = await repo.spawn("tmux", ["-u", "-S", socket, ...words], { env }).finished;
    if (exit !== 0) throw new Error(`tmux ${words[0]} failed: ${stderr}`);
    return stdout;
  };
  const script = `sh -c 'echo $$ > "$HOME/pid"; exec "$@"' sh "$@"; echo "exit $?"; read -r _`;
  const command = ["sh", "-c", script, "sh", process.execPath, cli, ...args.split(" ")];
  await tmux("new-session", "-d", "-x", "100", "-y", "30", ...command);
  const server = Number(await tmux("display-message", "-p", "#{pid}"));
  let closed = false;
  const close = () => {
    if (!closed) closed = process.kill(server);
  };
  onTestFinished(close);
  return {
    close,
    pid: () => Number(repo.home.read("pid")),
    press: (key: string) => tmux("send-keys", key),
    /** Waits for this text, and gives the whole screen. */
    sees: async (text: string) =>
      until(async () => {
        const screen = await tmux("capture-pane", "-p", "-J");
        return screen.includes(text) ? screen : "";
      }),
  };
}
