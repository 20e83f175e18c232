import vise from "vise/plugin";
import { defineConfig } from "vitest/config";

export default defineConfig({ plugins: [vise()] });
