import { expect, test, vi } from "vitest";
import { Secrets } from "../../src/secrets/secrets.js";
import { serialize } from "../../src/values/serialize.js";
import { type Files, IGNORE_LINES, project } from "../support/index.js";

const KEY = "made/up+Key 9f3a&7c1é";
const TOKEN = "madeup_9f3a7c1e5b2d8e4f";
const base64 = (text: string) => Buffer.from(text).toString("base64");

function secretsWith({ local = {}, home = {}, tracked = {} }: Record<string, Files>, cwd = ".") {
  const repo = project({ ".gitignore": `${IGNORE_LINES}.env\nsecrets/\n`, ...tracked });
  repo.write(local);
  repo.home.write(home);
  vi.stubEnv("HOME", repo.home.root);
  return new Secrets(repo.path(cwd));
}

test.each([
  [".env", `STRIPE=${TOKEN} # live`, "STRIPE in .env"],
  [".env.local", `export API_KEY="${TOKEN}"\r\n`, "API_KEY in .env.local"],
  ["apps/web/.env", `DATABASE_URL=postgres://app:${TOKEN}@db/app`, "DATABASE_URL in apps/web/.env"],
  [".env", `DB="Server=db;Password=${TOKEN};"`, "Password in .env"],
  [".env", `PEM="-----BEGIN X-----\\n${TOKEN}\\n-----END X-----"`, "PEM in .env"],
  ["config/local.json", `{"db":{"port":1,"apiKey":"${TOKEN}"}}`, "apiKey in config/local.json"],
  ["secrets/db", `${TOKEN}\n`, "token in secrets/db"],
  ["~/.npmrc", `//localhost:4873/:_authToken=${TOKEN}`, "_authToken in ~/.npmrc"],
  ["~/.netrc", `machine a login b password ${TOKEN}`, "password in ~/.netrc"],
  ["~/.pgpass", `db:5432:app:me:${TOKEN}`, "password in ~/.pgpass"],
  ["~/.git-credentials", `https://me:${TOKEN}@example.invalid`, "password in ~/.git-credentials"],
  ["~/.aws/credentials", `[default]\naws_secret_access_key = ${TOKEN}`, "aws_secret_access_key in ~/.aws/credentials"],
  ["~/.config/gh/hosts.yml", `host:\n  oauth_token: ${TOKEN}`, "oauth_token in ~/.config/gh/hosts.yml"],
  ["~/.shop-token", TOKEN, "token in ~/.shop-token"],
  ["~/.ssh/id_made_up", `-----BEGIN PRIVATE KEY-----\n${TOKEN}\n-----END PRIVATE KEY-----`, "key in ~/.ssh/id_made_up"],
])("%s with %j is a source", (path, text, named) => {
  const secrets = secretsWith({ [path.startsWith("~") ? "home" : "local"]: { [path.replace("~/", "")]: text } });
  const failure = secrets.failureOf("it", `Bearer ${TOKEN}`);
  expect(failure?.cause).toContain(named);
  expect(JSON.stringify(failure)).not.toContain(TOKEN);
});

test("a project in a folder can read the repository's .env", () => {
  const secrets = secretsWith({ local: { ".env": `A=${TOKEN}` }, tracked: { "app/a.js": "" } }, "app");
  expect(secrets.masked(TOKEN)).toBe("<A>");
});

test("a variable is secret by its name, or because the manifest forwards it", () => {
  for (const name of ["SHOP_TOKEN", "STRIPE", "BUILD_ID"]) vi.stubEnv(name, `${name}-${TOKEN}`);
  const secrets = secretsWith({ tracked: { "vise.toml": '[vise]\nversion = 1\n[env]\npass = ["STRIPE"]\n' } });
  const masked = secrets.masked(["SHOP_TOKEN", "STRIPE", "BUILD_ID"].map((name) => `${name}-${TOKEN}`));
  expect(masked).toEqual(["<SHOP_TOKEN>", "<STRIPE>", `BUILD_ID-${TOKEN}`]);
});

test("every ordinary encoding is found and masked", () => {
  const value = `${KEY}"`;
  const secrets = secretsWith({ local: { ".env": `API_KEY='${value}'` } });
  const texts = [
    value,
    JSON.stringify({ value }),
    JSON.stringify(JSON.stringify(value)),
    encodeURIComponent(value),
    new URLSearchParams({ value }).toString(),
    ...["", "a", "a:", "me:"].map((before) => base64(`${before}${value}!`)),
    Buffer.from(value).toString("base64url"),
    Buffer.from(value).toString("hex"),
    `${value.slice(0, 14)}…`,
    base64(`${"x".repeat(55)}${value}`).replace(/.{76}/g, "$&\n"),
  ];
  for (const text of texts) {
    expect(secrets.failureOf("it", Buffer.from(text))?.cause, text).toContain("API_KEY");
    expect(
      secrets
        .masking(() => Buffer.from(text))("")
        ?.toString(),
      text,
    ).toContain("<API_KEY>");
    expect(secrets.masked(text), text).toContain("<API_KEY>");
  }
});

test("the bytes of a frozen Buffer are masked across its rows", async () => {
  const secrets = secretsWith({ local: { ".env": `A=${TOKEN}` } });
  const { bytes } = await serialize({ a: Buffer.from(`${"x".repeat(30)}${TOKEN}y`) });
  expect(secrets.masked(String(bytes))).toMatch(/(78){16},?\n *(78){14}<A>79/);
});

test("ordinary settings, and values that a tracked file has, are no secrets", () => {
  const settings = {
    NODE_ENV: "development",
    PORT: "3000",
    REGION: "us-east-1",
    APP_NAME: "My Little Shop",
    API_URL: "http://localhost:3000/api",
    TOKEN_URL: "https://example.invalid/oauth/token",
    TOKEN_TTL: "86400",
    KEY_FILE: "./keys/dev.pem",
    TZ: "Europe/Berlin",
    API_KEY: TOKEN,
  };
  const text = Object.entries(settings)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");
  const secrets = secretsWith({ local: { ".env": text }, tracked: { ".env.example": `API_KEY=${TOKEN}` } });
  expect(secrets.masked(text)).toBe(text);
});

test("a value that an earlier baseline leaked is still secret", () => {
  const secrets = secretsWith({
    local: { ".env": `A=${TOKEN}` },
    tracked: { ".vise/blobs/a": TOKEN, "vise.lock": TOKEN },
  });
  expect(secrets.masked(TOKEN)).toBe("<A>");
});

test("a password that is one of vise's own words changes no verdict", () => {
  const secrets = secretsWith({ local: { ".env": "PASSWORD=operator" } });
  const failures = new Map([["a", { kind: "operator", output: ["operator"] }]]);
  expect(secrets.masked(failures).get("a")).toEqual({ kind: "operator", output: ["<PASSWORD>"] });
});
