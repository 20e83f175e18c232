import { join } from "node:path";
import { expect, test } from "vitest";
import { freeze } from "../support/index.js";
import { OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

const component = (lang: string) => `<script setup${lang}>
const props = defineProps(["net"]);
const gross = props.net * 2;
function refund() {
  return -gross;
}
</script>

<template>
  <p v-if="gross > 0">
    {{ gross }}
  </p>
  <button v-else @click="refund">
    {{ -gross }}
  </button>
</template>

<style>
p { color: red; }
</style>
`;

test("the lines of a Vue component are traced through what Vite compiles it to", async () => {
  const repo = vitestProject({
    "vitest.config.js": 'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };\n',
    "Plain.vue": component(""),
    "Typed.vue": component(' lang="ts"'),
    "Unused.vue": component(""),
    "a.test.js": testFile(`
import { createSSRApp } from "vue";
import { renderToString } from "vue/server-renderer";
import Plain from "./Plain.vue";
import Typed from "./Typed.vue";
probe("plain", () => renderToString(createSSRApp(Plain, { net: 2 })));
probe("typed", () => renderToString(createSSRApp(Typed, { net: 2 })));`),
  });
  for (const name of ["vue", "@vitejs/plugin-vue"]) repo.link(name, join(OWN_MODULES, name));
  const { files, unmeasured } = await repo.json("coverage --all");
  expect(unmeasured).toEqual(["Unused.vue"]);
  for (const path of ["Plain.vue", "Typed.vue"]) {
    expect(files[path].executed, path).toEqual(expect.arrayContaining([3, 11]));
    expect(files[path].not_executed, path).toEqual([4, 5, 14]);
    expect(files[path].executed, path).not.toContain(13);
  }

  await freeze(repo);
  repo.replace("Plain.vue", "props.net * 2", "2 * props.net");
  expect(await repo.json("coverage --fail-under 100")).toMatchObject({
    exit: 0,
    files: { "Plain.vue": { executed: [3] } },
    notes: [],
  });
});
