// The two applications of examples/, and a page in Vue.

import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Folder, temporaryFolder } from "../support/index.js";
import { application, CLEAR, showing } from "./support.js";

const pathOf = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

function example(name) {
  const { ".gitignore": _, ...files } = new Folder(pathOf(name)).files();
  return application("", files);
}

test("the demo shows what the README's first screen does", async () => {
  const { stdout } = await execa(process.execPath, [pathOf("notes-demo.mjs")], {
    env: { TMPDIR: temporaryFolder().root },
  });
  const shown = /```text\n(.*?)FUZZ RED/s.exec(new Folder(pathOf("..")).read("README.md"))?.[1];
  expect(stdout).toContain(`${shown}FUZZ RED`);
  expect(stdout).toMatch(/pass 4.*body.pinned: 1.*FUZZ RED.*FUZZ CLEAR/s);
});

test("the server: Express under supertest, with times and ids", async () => {
  const { after } = example("notes-server");
  expect(await after([["src/app.js", "`/notes/${row.id}`", "`/notes/${row.id}/`"]])).toMatchObject(
    showing(
      /:14 await add\("Buy tea", true\) \| the response to POST \/notes \| - headers.location/,
      /the request DELETE/,
    ),
  );
  // One id more is drawn, so that every later one is another.
  expect(await after([["src/store.js", "const row =", "randomUUID(); const row ="]])).toMatchObject(CLEAR);
});

test("the page: React under Testing Library and msw, with spinners", async () => {
  const { after } = example("notes-page");
  const edit = (from, to) => [["src/notes.jsx", from, to] as const];
  expect(await after(edit('setTitle("");', ""))).toMatchObject(showing(/the page \|.*\+ .*value="Buy tea "/));
  expect(await after(edit("title.trim()", "title"))).toMatchObject(
    showing(/POST \/notes \| - body.title: "Buy tea" \+ body.title: "Buy tea "/),
  );
  const extracted = "<Note key={note.id} {...note} />";
  const note =
    "const Note = ({ pinned, title }) => <li>{pinned ? <strong>{title}</strong> : title}</li>;\nconst ADDRESS";
  expect(await after([...edit(/<li .*<\/li>/, extracted), ...edit("const ADDRESS", note)])).toMatchObject(CLEAR);
}, 300_000);

test("Vue under Testing Library, with axios in a simulated browser", async () => {
  const { after } = application("vitest run --globals --environment jsdom", {
    "vitest.config.mjs": 'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };',
    "Like.vue": `<script setup lang="ts">
      import axios from "axios"; import { ref } from "vue";
      const likes = ref(0);
      async function like(): Promise<void> { await axios.post("/likes", { by: 1 }); likes.value += 1; }
      </script>
      <template><!-- the count --><button class="a b" @click="like">{{ likes }} likes</button></template>
      <style scoped>button { color: red }</style>`,
    "like.test.js": `import { fireEvent, render, screen } from "@testing-library/vue"; import Like from "./Like.vue";
      import { http, HttpResponse } from "msw"; import { setupServer } from "msw/node";
      setupServer(http.post("*", () => new HttpResponse())).listen();
      test("likes", async () => { render(Like); await fireEvent.click(screen.getByRole("button")); });`,
  });
  expect(
    await after([
      ["Like.vue", "+= 1", "+= 2"],
      ["Like.vue", "by: 1", "by: 2"],
    ]),
  ).toMatchObject(showing(/request.body.*by: 1 \+ .*by: 2/, /the page \|.*- +"1 likes" \+ +"2 likes"/));
  expect(
    await after([
      ["Like.vue", '<!-- the count --><button class="a b"', '<button class="b a"'],
      ["Like.vue", "value += 1", "value++"],
    ]),
  ).toMatchObject(CLEAR);
}, 300_000);
